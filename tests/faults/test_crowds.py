"""A crowd gets a few places in each turn of the loop, however many are waiting."""

import asyncio

from dixit_server.api.sockets import conversation

CROWD = 60


async def most_in_one_turn(count, until):
    most, before = 0, count()
    async with asyncio.timeout(60):
        while before < until:
            await asyncio.sleep(0)
            most, before = max(most, count() - before), count()
    return most


async def test_hellos_that_come_together_are_welcomed_a_few_at_a_time(server):
    ann = await server.create()
    subscribers = server.node.registry.games[ann.game].subscribers
    links = await asyncio.gather(*(ann.connect() for _ in range(CROWD)))
    for link in links:
        await link.send({"type": "hello", "protocol": 1})
    assert await most_in_one_turn(lambda: len(subscribers), CROWD) <= CROWD / 3


async def test_a_flood_on_many_sockets_is_answered_a_few_frames_at_a_time(server, monkeypatch):
    ann, answered = await server.create(), []
    links = await asyncio.gather(*(ann.hello() for _ in range(CROWD)))
    monkeypatch.setattr(conversation, "now_ms", lambda: answered.append("pong") or 0)
    # With no rest to spread them out, all would be due in every turn.
    monkeypatch.setattr("dixit_server.api.sockets.link._REST", 0)
    for link in links * 10:
        await link.send({"type": "ping"})
    await most_in_one_turn(lambda: len(answered), 2 * CROWD)
    assert await most_in_one_turn(lambda: len(answered), 10 * CROWD) <= CROWD / 3


async def test_spectators_hear_of_a_move_a_few_at_a_time(server):
    class Spectator:
        player = None

        def deliver(self):
            if table.log.game.seq > before:
                heard.add(self)

    ann, heard = await server.create(), set()
    table = server.node.registry.games[ann.game]
    before = table.log.game.seq
    for _ in range(10 * CROWD):
        table.subscribers.add(Spectator())
    most, _ = await asyncio.gather(most_in_one_turn(heard.__len__, 10 * CROWD), ann.do("add_bot"))
    assert most <= CROWD
