"""A reverse proxy that serves a real server under a sub-path, and meddles when told to."""

import asyncio
import json

from aiohttp import WSMsgType, web
from aiohttp.test_utils import TestServer

PREFIX = "/games/dixit/"


class Front:
    def __init__(self, server):
        self.server = server
        self.requests, self.heard, self.told, self.sockets = [], [], [], []
        # Statuses to answer the next requests with, without passing them on.
        self.refusing = []
        # Statuses to answer the next requests with, after the server has acted on them.
        self.losing = []
        # What to answer the next commands with, in the server's stead: an error, or a close code.
        self.answers = []
        self.rewrite = lambda frame: [frame]

    @property
    def commands(self):
        return [frame for frame in self.heard if frame["type"] == "command"]

    @property
    def hellos(self):
        return [frame for frame in self.heard if frame["type"] == "hello"]

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", PREFIX + "{rest:.*}", self._handle)
        self._site = TestServer(app)
        await self._site.start_server()
        self.url = str(self._site.make_url(PREFIX))
        return self

    async def __aexit__(self, *_failure):
        await self.close_sockets(1001)
        await self._site.close()

    async def close_sockets(self, code):
        for socket in list(self.sockets):
            await socket.close(code=code)

    async def _handle(self, request):
        self.requests.append(request)
        body = await request.read()
        if self.refusing:
            return web.Response(status=self.refusing.pop(0), text="<h1>Sorry</h1>")
        url = self.server.url + request.raw_path.removeprefix(PREFIX)
        if "Upgrade" in request.headers:
            return await self._relay(request, url)
        async with self.server.session.request(
            request.method, url, data=body or None, headers=request.headers
        ) as reply:
            body = await reply.read()
        if self.losing:
            return web.Response(status=self.losing.pop(0), text="<h1>Sorry</h1>")
        return web.Response(status=reply.status, body=body, content_type=reply.content_type)

    async def _relay(self, request, url):
        near = web.WebSocketResponse()
        await near.prepare(request)
        self.sockets.append(near)
        async with self.server.session.ws_connect(url) as far:
            down = asyncio.create_task(self._down(far, near))
            try:
                async for message in near:
                    await self._up(json.loads(message.data), near, far)
            finally:
                self.sockets.remove(near)
                down.cancel()
        return near

    async def _up(self, frame, near, far):
        self.heard.append(frame)
        if frame["type"] != "command" or not self.answers:
            await far.send_json(frame)
        elif isinstance(answer := self.answers.pop(0), int):
            await near.close(code=answer)
        else:
            await near.send_json({"type": "error", "id": frame["id"], "message": "No."} | answer)

    async def _down(self, far, near):
        async for message in far:
            if message.type is WSMsgType.TEXT and not near.closed:
                for frame in self.rewrite(json.loads(message.data)):
                    self.told.append(frame)
                    await near.send_json(frame)
        await near.close(code=far.close_code)
