"""Fixtures for clients, and for the things that come between them and a server."""

from contextlib import AsyncExitStack

import pytest

from dixit_client import Client
from tests.client.front import Front
from tests.tcp_proxy import TcpProxy


@pytest.fixture
async def opened(start_server):
    """Enter a context for the rest of the test. It is left before the servers stop."""
    async with AsyncExitStack() as stack:
        yield stack.enter_async_context


@pytest.fixture
async def client(server, opened):
    return await opened(Client(server.url))


@pytest.fixture
async def proxy(server, opened):
    return await opened(TcpProxy(server.url))


@pytest.fixture
async def front(server, opened):
    return await opened(Front(server))
