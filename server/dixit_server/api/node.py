"""What every handler of one server shares."""

from collections.abc import Callable

import structlog
from aiohttp import web

from dixit_protocol.v1 import Code, Command, Rematch
from dixit_server.api.limits import Limiter
from dixit_server.api.metrics import Metrics
from dixit_server.api.options import Options
from dixit_server.api.turnstile import Turnstile
from dixit_server.rules.refusal import Refusal
from dixit_server.tables import commands
from dixit_server.tables.hall import Hall
from dixit_server.tables.table import Table

logger = structlog.get_logger()


class Node:
    def __init__(self, hall: Hall, options: Options) -> None:
        self.hall = hall
        self.options = options
        self.limiter = Limiter(options)
        self.metrics = Metrics(hall)
        self.turnstile = Turnstile()
        self.draining = False
        # For each open socket and long poll, the way to end it when the server stops.
        self.farewells: set[Callable[[], None]] = set()

    async def submit(
        self, table: Table, token: bytes, command_id: str, command: Command, address: str
    ) -> int:
        """The one path of a command, whichever transport brought it."""
        self.limiter.commands.take((table.id, table.log.position.keys.seat_of(token)))
        if isinstance(command, Rematch):
            self.limiter.creations.take(address)
        seq = await commands.submit(self.hall, table, token, command_id, command)
        self.metrics.commands[type(command)].inc()
        return seq

    def refusal_for(self, error: Exception) -> Refusal:
        """What to tell a client about `error`, which is counted, and logged if it is our fault."""
        if not isinstance(error, Refusal):
            logger.error("request_failed", exc_info=error)
            message = "The server failed. Send the same request again; it will not count twice."
            error = Refusal(Code.INTERNAL, message, retry_after=2)
        self.metrics.refusals.labels(error.code.value).inc()
        return error

    def drain(self) -> None:
        self.draining = True
        for farewell in list(self.farewells):
            farewell()


NODE = web.AppKey("node", Node)
