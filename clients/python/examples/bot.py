"""A bot that joins a game by its link and plays at random: python bot.py LINK [NAME]"""

import asyncio
import random
import sys

from dixit_client import Client, DixitError, Refused


async def play(link: str, name: str = "Robin") -> None:
    async with Client(link) as client:
        game = await client.connect(await client.join(link, name))
        async for you in game.turns():
            cards = random.sample(you.choices, you.min_cards)
            try:
                if "give_clue" in you.can:
                    await game.give_clue(cards[0], random.choice(["Far away", "Home", "Too late"]))
                elif "play_cards" in you.can:
                    await game.play_cards(*cards)
                elif "vote" in you.can:
                    await game.vote(*cards)
            except Refused as refused:  # Someone gave the first clue sooner, or time ran out.
                print(refused)
        print({player.name: player.score for player in game.view.players})


if __name__ == "__main__":
    try:
        asyncio.run(play(*sys.argv[1:3])) if sys.argv[1:] else sys.exit(__doc__)
    except DixitError as error:
        sys.exit(str(error))
