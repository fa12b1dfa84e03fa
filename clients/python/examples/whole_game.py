"""Four players play a whole game, and a spectator replays it: python whole_game.py [SERVER]"""

import asyncio
import random
import sys

from dixit_client import Client, DixitError, Game
from dixit_protocol.v1 import RoundScored


async def play(game: Game, descriptions: dict[str, str]) -> None:
    async for you in game.turns():
        cards = random.sample(you.choices, you.min_cards)
        if "play_cards" in you.can:
            await game.play_cards(*cards)
        elif "vote" in you.can:
            await game.vote(*cards)
        # Anyone may give the first clue. These players leave it to the host.
        elif you.player == (game.view.storyteller or game.view.host):
            words = descriptions[cards[0]].split() or ["Mystery"]
            await game.give_clue(cards[0], max(words, key=len).strip(".,;:"))


async def main(url: str = "http://127.0.0.1:8000/") -> None:
    async with Client(url) as client:
        host = await client.connect(await client.create("Ann"))
        print(f"Playing at {host.link}", flush=True)
        guests = [await client.connect(await client.join(host.link, n)) for n in ("Bo", "Cy", "Di")]
        deck = await client.deck(host.view.settings.deck)
        descriptions = {card.id: card.description for card in deck.cards}
        await host.start_game()
        await asyncio.gather(*[play(game, descriptions) for game in (host, *guests)])
        record = await client.record(host.link)

    for entry, view in record.steps():
        if isinstance(entry.event, RoundScored):
            scores = ", ".join(f"{player.name} {player.score}" for player in view.players)
            print(f"Round {view.round}, {view.clue!r}: {scores}")
    end = record.view()
    print("Won by", " and ".join(p.name for p in end.players if p.id in end.winners))


if __name__ == "__main__":
    try:
        asyncio.run(main(*sys.argv[1:2]))
    except DixitError as error:
        sys.exit(str(error))
