"""Promoting a synchronous standby."""

import asyncio

import pytest

from dixit_server.store.opening import open_database
from tests.faults.asking import CHAT, insist, set_patience
from tests.live import eventually
from tests.postgres import query
from tests.tcp_proxy import TcpProxy
from tests.wire import refusal


def both(first, second):
    return first.url.replace(f":{first.port}/", f":{first.port},127.0.0.1:{second.port}/")


@pytest.fixture
async def pair(copy_postgres):
    """A primary, its standby, the link between them, and URLs that name both, in each order."""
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
        yield primary, standby, replication, [both(primary, standby), both(standby, primary)]
        primary.crash()


@pytest.mark.parametrize("fault", ["crash", "freeze"])
async def test_nodes_follow_a_promotion_and_nothing_acknowledged_is_lost(pair, start_server, fault):
    primary, standby, replication, urls = pair
    here, there = [await start_server(url=url) for url in urls]
    ann = await here.create()
    link = await ann.on(there).hello(after=0)
    acks = [await ann.send(CHAT, f"c{n}") for n in range(10)]

    # On the primary's disk alone: no node may acknowledge it or show it, however often asked.
    replication.black_hole()
    set_patience(1, *(server.node.registry.services.database for server in (here, there)))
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


async def test_a_node_can_start_while_the_first_host_is_silent(database_url):
    async with TcpProxy(database_url) as silent, TcpProxy(database_url) as live:
        silent.on_link = lambda link: link.black_hole()
        async with open_database(both(silent, live), patience=0.7) as database:
            assert await insist(lambda: database.value("SELECT 1")) == 1
