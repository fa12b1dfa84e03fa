"""A TCP proxy on loopback whose links can be dropped, stalled and black-holed."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

UP, DOWN = "to the server", "to the client"
BOTH = (UP, DOWN)


class Link:
    """One connection. `sent` holds what each side sent, whether or not it was passed on."""

    def __init__(self):
        self.sent = {UP: bytearray(), DOWN: bytearray()}
        self.swallowing = set()
        self.flowing = {way: asyncio.Event() for way in BOTH}
        self.writers = []
        self.release()

    def drop(self):
        """Close both ends at once, with no goodbye."""
        self.swallowing.clear()
        self.release()
        for writer in self.writers:
            writer.transport.abort()

    def stall(self, *ways):
        """Hold everything back, losing nothing, until `release`."""
        for way in ways or BOTH:
            self.flowing[way].clear()

    def release(self):
        for flowing in self.flowing.values():
            flowing.set()

    def black_hole(self, *ways):
        """Swallow everything for good, even the news that one end has closed."""
        self.swallowing.update(ways or BOTH)

    async def carry(self, way, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                self.sent[way] += data
                await self.flowing[way].wait()
                if way not in self.swallowing:
                    writer.write(data)
                    await writer.drain()
        await self.flowing[way].wait()
        if way not in self.swallowing:
            writer.close()


class TcpProxy:
    """`async with TcpProxy(url) as proxy`, then use `proxy.url`. Any scheme will do.

    `drop`, `stall`, `release` and `black_hole` act on the links that are open now. `on_link`, if
    set, is called with each new link before it carries anything. `target` may be changed.
    """

    def __init__(self, target):
        self.target = target
        self.links = []
        self.accepted = 0
        self.on_link = None
        self._tasks = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0, backlog=1024)
        self.port = self._listener.sockets[0].getsockname()[1]
        parts = urlsplit(self.target)
        login, at, _ = parts.netloc.rpartition("@")
        self.url = parts._replace(netloc=f"{login}{at}127.0.0.1:{self.port}").geturl()
        return self

    async def __aexit__(self, *_failure):
        self._listener.close()
        self.drop()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def drop(self):
        for link in self.links:
            link.drop()

    def stall(self, *ways):
        for link in self.links:
            link.stall(*ways)

    def release(self):
        for link in self.links:
            link.release()

    def black_hole(self, *ways):
        for link in self.links:
            link.black_hole(*ways)

    def _accept(self, reader, writer):
        link = Link()
        link.writers.append(writer)
        self.links.append(link)
        self.accepted += 1
        if self.on_link is not None:
            self.on_link(link)
        self._tasks.add(task := asyncio.create_task(self._join(link, reader, writer)))
        task.add_done_callback(self._tasks.discard)

    async def _join(self, link, near_reader, near_writer):
        target = urlsplit(self.target)
        try:
            with suppress(OSError):
                reader, writer = await asyncio.open_connection(target.hostname, target.port)
                link.writers.append(writer)
                await asyncio.gather(
                    link.carry(UP, near_reader, writer), link.carry(DOWN, reader, near_writer)
                )
        finally:
            self.links.remove(link)
            for end in link.writers:
                end.close()
