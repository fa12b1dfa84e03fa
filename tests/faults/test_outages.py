"""Postgres down, hung or out of reach, and a server that has been asleep."""

import asyncio
import signal
import time

import aiohttp
import pytest

from dixit_server.store import nodes
from dixit_server.store.clock import now_ms
from dixit_server.store.database import Unavailable, open_database
from tests.faults.asking import CHAT, insist, not_ready
from tests.faults.postgres import halt
from tests.live import eventually
from tests.tcp_proxy import TcpProxy
from tests.wire import Server, refusal

NEVER = 3600


async def timed_out_at(link):
    while not (found := [e["at"] for e in link.entries if e["event"]["type"] == "moved_on"]):
        await link.next("update")
    return found[0]


@pytest.mark.parametrize(("fault", "cure"), [("crash", "start"), ("freeze", "thaw")])
async def test_play_waits_out_an_outage_and_resumes_by_itself(postgres, start_server, fault, cure):
    server = await start_server(url=postgres.url, patience=2, grace=1, allowances=None)
    ann, bo, _ = await server.started(3, timers={"play": 3})
    link, before = await bo.hello(), await ann.move()
    deadline = (await ann.view())["deadline"]
    getattr(postgres, fault)()

    crowd = [refusal(ann.send(CHAT, f"c{n}")) for n in range(50)]
    assert set(await asyncio.gather(*crowd)) == {"unavailable"}
    error = await link.ask(CHAT, "mine")
    assert (error["id"], error["code"], error["retry_after"]) == ("mine", "unavailable", 1)
    assert await not_ready(server) and await server.get("healthz")
    await eventually(lambda: now_ms() > deadline)
    assert len(server.node.hall.tables[ann.game]._queue) <= 1
    assert len(server.node.hall.services.appender._queue) == 0

    back = now_ms()
    await asyncio.to_thread(getattr(postgres, cure))
    await insist(lambda: server.get("readyz"))
    assert await insist(lambda: bo.send(CHAT, "mine")) > before
    assert await timed_out_at(link) >= back + 1000
    assert link.entries == (await bo.events(after=link.welcome["seq"]))[: len(link.entries)]


async def test_once_an_outage_is_known_requests_do_not_each_wait_it_out(database_url):
    async with TcpProxy(database_url) as proxy, open_database(proxy.url, patience=2) as database:
        proxy.on_link = lambda link: link.black_hole()
        with pytest.raises(Unavailable):
            await database.value("SELECT 1")
        before = proxy.accepted
        crowd = [database.value("SELECT 1") for _ in range(100)]
        outcomes = await asyncio.gather(*crowd, return_exceptions=True)
        assert {type(outcome) for outcome in outcomes} == {Unavailable}
        assert proxy.accepted - before <= 3


async def test_one_silent_connection_discredits_those_opened_beside_it(database_url):
    async with TcpProxy(database_url) as proxy, open_database(proxy.url, patience=2) as database:

        def crowd():
            return asyncio.gather(*(database.value("SELECT pg_sleep(0.05)") for _ in range(8)))

        await crowd()
        proxy.black_hole()
        with pytest.raises(Unavailable):
            await database.value("SELECT 1")
        await eventually(lambda: database.up_since)
        await crowd()


async def test_a_queue_for_connections_is_not_an_outage(database_url):
    async with open_database(database_url, patience=1) as database:
        since, release = database.up_since, asyncio.Event()

        async def hold():
            async with database.connection(patience=60):
                await release.wait()

        holders = asyncio.gather(*(hold() for _ in range(8)))
        await asyncio.sleep(0)
        with pytest.raises(Unavailable):
            await database.value("SELECT 1")
        release.set()
        await holders
        assert database.up_since == since


async def test_postgres_ends_what_a_node_has_given_up_or_frozen_in(database_url, database):
    async def lock(key, hold=0):
        async with node.connection(patience=60) as connection, connection.transaction():
            await connection.execute("SELECT pg_advisory_xact_lock($1)", key)
            await asyncio.sleep(hold)

    async def locks():
        return await database.value(
            "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database"
            " WHERE locktype = 'advisory' AND datname = current_database()"
        )

    async with open_database(database_url, patience=1) as node, database.connection() as blocker:
        await blocker.execute("SELECT pg_advisory_lock(1)")
        waiting, frozen = asyncio.create_task(lock(1)), asyncio.create_task(lock(2, NEVER))
        for count in (3, 1):
            await eventually(lambda count=count: equal(locks(), count))
        frozen.cancel()
        await asyncio.gather(waiting, frozen, return_exceptions=True)


async def equal(found, wanted):
    return await found == wanted


async def test_presence_is_published_again_when_its_fate_is_unknown(start_server, monkeypatch):
    here, there = await start_server(poll=NEVER), await start_server(poll=NEVER)
    ann, peers, publish = await here.create(), here.node.hall.peers, nodes.publish
    table, link = here.node.hall.tables[ann.game], await ann.hello()
    await peers.exchange()

    async def answer_lost(*arguments):
        monkeypatch.undo()
        await publish(*arguments)
        raise Unavailable

    await link.ws.close()
    await eventually(lambda: not table.audience)
    monkeypatch.setattr(nodes, "publish", answer_lost)
    with pytest.raises(Unavailable):
        await peers.exchange()
    link = await ann.hello()
    await peers.exchange()
    assert (await there.get(f"{ann.path}/presence"))["online"] == [ann.player]


async def test_a_server_that_slept_past_a_deadline_gives_the_grace(database_url, serve):
    process = await asyncio.to_thread(serve, "--database-url", database_url, "--grace", 1)
    async with aiohttp.ClientSession() as session:
        ann, *_ = await Server(session, process.url).started(3, timers={"clue": 3})
        link = await ann.hello()
        halt(process.process)
        await asyncio.sleep(5.5)
        woke = time.time() * 1000
        process.process.send_signal(signal.SIGCONT)
        assert await timed_out_at(link) >= woke + 1000
