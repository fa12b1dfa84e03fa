"""An older backup takes the database's place under connected clients."""

import asyncio

import pytest

from dixit_client import Client, Refused, Reset
from tests.faults.asking import CHAT, insist
from tests.postgres import query
from tests.tcp_proxy import TcpProxy
from tests.wire import refusal

NEVER = 3600
SAID = "SELECT array_agg(event->>'text' ORDER BY seq) FROM events WHERE event->>'text' IS NOT NULL"


@pytest.fixture
async def backups(postgres, copy_postgres):
    """The database's URL, and a coroutine that takes a backup and gives one that restores it."""
    async with TcpProxy(postgres.url) as proxy:

        async def back_up():
            await asyncio.to_thread(postgres.stop)
            backup = copy_postgres(postgres)
            await asyncio.to_thread(postgres.start)

            async def restore():
                await asyncio.to_thread(backup.start)
                proxy.target = backup.url
                postgres.crash()
                return backup

            return restore

        yield proxy.url, back_up


async def test_clients_start_over_from_the_restored_game_and_play_on(backups, start_server):
    url, back_up = backups
    here, there = await start_server(url=url), await start_server(url=url)
    async with Client(here.url) as near, Client(there.url) as far:
        ann = await near.connect(await near.create("Ann"))
        bo = await far.connect(await far.join(ann.link, "Bo"))
        kept = await ann.chat("Kept")
        restore = await back_up()
        await bo.chat("Gone")
        latecomer = await far.connect(await far.join(ann.link, "Cy"))
        newer = await near.connect(await near.create("Di"))
        await ann.until(lambda view: len(view.players) == 3)
        backup = await restore()

        for game in (ann, bo):
            reset = await anext(news async for news in game.events() if isinstance(news, Reset))
            assert (reset.view.seq, len(reset.view.players)) == (kept, 2)
        for game, code in ((latecomer, "bad_token"), (newer, "game_not_found")):
            with pytest.raises(Refused, match=code):
                await game.until(lambda _view: False)
        assert await bo.chat("Anew") == kept + 1
        assert (await anext(ann.events())).event.text == "Anew"
        assert query(backup.url, SAID) == ["Kept", "Anew"]


async def test_a_node_that_has_not_noticed_builds_on_nothing_that_is_gone(backups, start_server):
    url, back_up = backups
    first, *unaware = [await start_server(url=url, poll=NEVER) for _ in range(4)]
    ann = await first.create()
    restore = await back_up()
    await insist(lambda: ann.send(CHAT | {"text": "Gone"}, "Gone"))
    for node in unaware:
        (gone,) = await insist(lambda node=node: ann.on(node).events(after=3))
    backup = await restore()

    # The new history grows as long as the old, so that only the times tell them apart.
    assert await insist(lambda: ann.send(CHAT | {"text": "Anew"}, "Anew")) == gone["seq"]
    writer, resender, reader = (ann.on(node) for node in unaware)
    assert await insist(lambda: writer.send(CHAT | {"text": "Next"}, "Next")) == gone["seq"] + 1
    assert await insist(lambda: resender.send(CHAT | {"text": "Gone"}, "Gone")) == gone["seq"] + 2
    resuming = reader.events(after=gone["seq"], after_at=gone["at"])
    assert await refusal(resuming) == "history_changed"
    assert query(backup.url, SAID) == ["Anew", "Next", "Gone"]
    assert await writer.events() == await reader.events() == await ann.events()
