"""Requests to a server that may be unavailable for a while."""

from dixit_server.store.database import Unavailable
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
        except Unavailable:
            pass

    return await eventually(attempt, 60)


def set_patience(seconds, *databases):
    """Shorten it only once the fault is due, or a loaded machine could spoil the setting up."""
    for database in databases:
        database._patience = seconds


async def not_ready(server):
    async with server.session.get(f"{server.url}readyz") as response:
        return response.status == 503
