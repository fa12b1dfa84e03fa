"""Promoting a synchronous standby."""

import asyncio

import pytest

from dixit_server.store.database import open_database
from tests.faults.asking import CHAT, insist
from tests.live import eventually
from tests.postgres import query
from tests.tcp_proxy import TcpProxy
from tests.wire import refusal


@pytest.fixture
async def pair(copy_postgres):
    """A primary, its standby, the link between them, and a URL that names both."""
    primary, standby = copy_postgres(), copy_postgres()
    primary.append_to("pg_hba.conf", "host replication all 127.0.0.1/32 scram-sha-256")
    primary.append_to("postgresql.conf", "synchronous_standby_names = '*'")
    async with TcpProxy(primary.url) as replication:
        standby.append_to("standby.signal", "")
        standby.append_to("postgresql.conf", f"primary_conninfo = '{replication.url}'")
        await asyncio.to_thread(primary.start)
        await asyncio.to_thread(standby.start)
        in_step = "SELECT sync_state = 'sync' FROM pg_stat_replication"
        await eventually(lambda: asyncio.to_thread(query, primary.url, in_step))
        both = primary.url.replace(
            f":{primary.port}/", f":{primary.port},127.0.0.1:{standby.port}/"
        )
        yield primary, standby, replication, both
        primary.crash()


@pytest.mark.parametrize("fault", ["crash", "freeze"])
async def test_nodes_follow_a_promotion_and_nothing_acknowledged_is_lost(pair, start_server, fault):
    primary, standby, replication, url = pair
    here, there = [await start_server(url=url, patience=2) for _ in range(2)]
    ann = await here.create()
    link = await ann.on(there).hello(after=0)
    acks = [await ann.send(CHAT, f"c{n}") for n in range(10)]

    # On the primary's disk alone: no node may acknowledge it or show it, however often asked.
    replication.black_hole()
    for node in (here, there):
        assert await refusal(ann.on(node).send(CHAT, "unreplicated")) == "unavailable"
    assert (await insist(ann.view))["seq"] == acks[-1]

    getattr(primary, fault)()
    replication.on_link = lambda link: link.drop()
    assert await asyncio.to_thread(query, standby.url, "SELECT pg_promote()")
    assert await insist(lambda: ann.send(CHAT, "unreplicated")) == acks[-1] + 1
    for n, seq in enumerate(acks):
        assert await insist(lambda n=n: ann.on(there).send(CHAT, f"c{n}")) == seq
    await link.until(acks[-1] + 1)
    assert link.entries == await insist(ann.events)


async def test_a_standby_is_passed_over_wherever_it_stands_in_the_url(pair):
    primary, standby, _, _ = pair
    url = standby.url.replace(f":{standby.port}/", f":{standby.port},127.0.0.1:{primary.port}/")
    async with open_database(url, patience=30) as database:
        assert await database.value("SELECT pg_is_in_recovery()") is False


async def test_a_node_can_start_while_the_first_host_is_silent(database_url):
    async with TcpProxy(database_url) as silent, TcpProxy(database_url) as live:
        silent.on_link = lambda link: link.black_hole()
        url = silent.url.replace(f":{silent.port}/", f":{silent.port},127.0.0.1:{live.port}/")
        async with open_database(url, patience=1) as database:
            assert await database.value("SELECT 1") == 1
