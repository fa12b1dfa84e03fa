"""A request that waits for a game's next event."""

import asyncio
from contextlib import suppress

from aiohttp import web

from dixit_protocol.v1 import PlayerId
from dixit_server.api.node import NODE
from dixit_server.live.game import LiveGame


class LongPoll:
    def __init__(self, live: LiveGame, player: PlayerId | None, after: int) -> None:
        self.player = player
        self._live, self._updates, self._after = live, live.updates, after
        self._over = asyncio.Event()

    def deliver(self) -> None:
        if self._live.updates is not self._updates or self._live.log.game.seq > self._after:
            self._over.set()

    async def wait(self, request: web.Request, seconds: float) -> None:
        node = request.app[NODE]
        with node.limiter.socket(node.limiter.address(request)), suppress(TimeoutError):
            self._live.subscribers.add(self)
            node.closers.add(self._over.set)
            try:
                longest = 0 if node.draining else node.options.timing.longest_poll
                await asyncio.wait_for(self._over.wait(), min(seconds, longest))
            finally:
                node.closers.discard(self._over.set)
                self._live.subscribers.remove(self)
