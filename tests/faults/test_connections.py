"""Connections that never ask for anything, or never take what they asked for."""

import asyncio
import gc
import socket
from contextlib import AsyncExitStack, closing, suppress
from ipaddress import ip_network

import aiohttp
import pytest

from dixit_server.api.app import open_app
from dixit_server.api.connections import accepting
from dixit_server.api.options import Allowances, Options
from dixit_server.timing import Timing
from tests.faults.nuisances import deaf_downloader, unfinished_request
from tests.live import eventually
from tests.wire import Server

ONE = Allowances(sockets_per_address=1)


@pytest.fixture
async def listen(database):
    async with AsyncExitStack() as stack:

        async def start(**options):
            app = await stack.enter_async_context(open_app(database, Options(**options)))
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            port = listener.getsockname()[1]
            await stack.enter_async_context(accepting(app, listener))
            return port

        yield start


async def first_bytes(connection):
    with suppress(ConnectionError):
        return await asyncio.wait_for(asyncio.get_running_loop().sock_recv(connection, 12), 30)


async def is_served(port):
    with suppress(ConnectionError), closing(await deaf_downloader(port, "healthz", 1)) as asking:
        return await first_bytes(asking) == b"HTTP/1.1 200"


@pytest.mark.parametrize("text", [b"", b"GET /healthz HTTP/1.1\r\nHost: x\r\n"])
async def test_a_connection_that_never_finishes_a_request_is_closed(listen, text):
    with closing(await unfinished_request(await listen(timing=Timing(idle=0.1)), text)) as idle:
        assert not await first_bytes(idle)


@pytest.mark.parametrize(("proxies", "served"), [((), False), ((ip_network("127.0.0.1"),), True)])
async def test_unfinished_requests_count_against_any_address_but_a_proxys(listen, proxies, served):
    port = await listen(allowances=ONE, trusted_proxies=proxies)
    with closing(await unfinished_request(port)), closing(await unfinished_request(port)):
        assert bool(await is_served(port)) is served
    await eventually(lambda: is_served(port))


async def test_a_client_that_never_reads_its_replies_loses_its_connection(listen):
    port = await listen(allowances=ONE, timing=Timing(stall=0.2))
    with (
        closing(await unfinished_request(port)),
        closing(await deaf_downloader(port, "v1/openapi.json", 500)),
    ):
        await eventually(lambda: is_served(port))


async def test_a_closed_socket_is_freed_without_waiting_for_the_collector(listen):
    def sockets():
        return sum(type(thing).__name__ == "_Socket" for thing in gc.get_objects())

    async with aiohttp.ClientSession() as session:
        ann = await Server(session, f"http://127.0.0.1:{await listen()}/").create()
        gc.collect()
        gc.disable()
        try:
            before = sockets()
            polite, abrupt = await ann.hello(), await ann.hello()
            assert sockets() == before + 2
            await polite.ws.close()
            abrupt.ws._response.connection.transport.abort()
            await eventually(lambda: sockets() <= before)
        finally:
            gc.enable()
