"""Requests to a server that may be unavailable for a while."""

from tests.live import eventually
from tests.wire import Refused

CHAT = {"type": "chat", "text": "Still there?"}


async def insist(request):
    """Repeat `request()` for as long as the server says that it is unavailable."""

    async def attempt():
        try:
            return await request()
        except Refused as refused:
            if refused.code != "unavailable":
                raise

    return await eventually(attempt, 60)


async def not_ready(server):
    async with server.session.get(f"{server.url}readyz") as response:
        return response.status == 503
