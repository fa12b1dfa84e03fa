"""A whole game on a real server process that is killed half-way."""

import asyncio

from dixit_client import Client
from dixit_protocol.v1 import VoteCast
from tests.client.party import lobby, move, play_out, play_to


async def test_a_game_outlives_kill_9_in_a_vote_and_is_replayed(data_dir, serve):
    server = await asyncio.to_thread(serve, "--data-dir", data_dir)
    async with Client(server.url) as client:
        games = await lobby(client, 5)
        spectator = await client.watch(games[0].link, from_start=True)
        await games[0].start_game()
        await play_to(games, "vote", 2)
        first, second, *_ = [game for game in games if game.view.you.choices]
        acknowledged = await move(first)
        in_flight = asyncio.create_task(move(second))
        await asyncio.sleep(0)
        server.kill()
        for game in games:
            await game.until(lambda _view, game=game: not game.connected)
        await asyncio.to_thread(server.start)
        resent = await in_flight
        await play_out(games)
        seen_live = [entry async for entry in spectator.events()]

    async with Client(server.url) as stranger:
        record = await stranger.record(spectator.link)
    assert [entry for entry, _ in record.steps()] == seen_live
    assert seen_live[acknowledged - 1].event == VoteCast(player=first.seat.player)
    assert seen_live[resent - 1].event == VoteCast(player=second.seat.player)
    end = record.view()
    assert end.ending in ("target_score", "last_card")
    assert sum(isinstance(entry.event, VoteCast) for entry in seen_live) == 4 * end.round
    assert [record.view(game.seat.player) for game in games] == [game.view for game in games]
