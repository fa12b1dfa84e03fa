"""The floor: aiohttp passing each move to six sockets and acking it, with no rules or database."""

import sys
from collections import defaultdict
from contextlib import suppress

import msgspec
import uvloop
from aiohttp import WSMsgType, web

tables = defaultdict(list)


async def relay(request):
    ws = web.WebSocketResponse(compress=False, decode_text=False)
    await ws.prepare(request)
    table = tables[request.path]
    table.append(ws)
    with suppress(ConnectionError):  # The driver leaves without a goodbye.
        async for message in ws:
            frame = msgspec.json.decode(message.data)
            update = msgspec.json.encode({"type": "update", "event": frame["command"]})
            for seat in table:
                await seat.send_frame(update, WSMsgType.TEXT)
            ack = msgspec.json.encode({"type": "ack", "id": frame["id"]})
            await ws.send_frame(ack, WSMsgType.TEXT)
    return ws


app = web.Application()
app.router.add_get("/{game}", relay)
web.run_app(
    app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None, loop=uvloop.new_event_loop()
)
