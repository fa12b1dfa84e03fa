"""The routes that change things: creating, joining, commands and fresh tokens."""

import hmac

from aiohttp import web
from msgspec.json import Decoder

from dixit_protocol.v1 import Accepted, Code, CommandRequest, CreateGame, JoinGame
from dixit_server.api import reading
from dixit_server.api.node import NODE
from dixit_server.api.reading import reply
from dixit_server.history.keys import hashed
from dixit_server.live import seats
from dixit_server.rules.refusal import Refusal

routes = web.RouteTableDef()

_CREATE, _JOIN, _COMMAND = Decoder(CreateGame), Decoder(JoinGame), Decoder(CommandRequest)


@routes.post("/v1/games")
async def create_game(request: web.Request) -> web.Response:
    node = request.app[NODE]
    node.limiter.creations.take(node.limiter.address(request))
    wanted, given = node.options.creation_key, request.headers.get("Creation-Key", "")
    if wanted is not None and not hmac.compare_digest(hashed(given), hashed(wanted)):
        message = (
            "This server needs its key to start a game. Ask its operator for the Creation-Key."
        )
        raise Refusal(Code.CREATION_KEY_REQUIRED, message)
    asked = await reading.body(request, _CREATE)
    return reply(
        await seats.create_game(node.registry, asked, reading.idempotency_key(request)), 201
    )


@routes.post("/v1/games/{game}/players")
async def join_game(request: web.Request) -> web.Response:
    asked, key = await reading.body(request, _JOIN), reading.idempotency_key(request)
    live = await reading.live_game(request, current=False)
    return reply(await seats.join(request.app[NODE].registry, live, asked, key), 201)


@routes.post("/v1/games/{game}/players/{player}/token")
async def reissue_token(request: web.Request) -> web.Response:
    live = await reading.live_game(request, current=False)
    token, key = reading.required_token(request), reading.idempotency_key(request)
    registry, player = request.app[NODE].registry, request.match_info["player"]
    return reply(await seats.reissue_token(registry, live, token, player, key), 201)


@routes.post("/v1/games/{game}/commands")
async def send_command(request: web.Request) -> web.Response:
    node = request.app[NODE]
    asked = await reading.body(request, _COMMAND)
    live = await reading.live_game(request, current=False)
    token = reading.required_token(request)
    reading.caller(request, live)
    seq = await node.submit(live, token, asked.id, asked.command, node.limiter.address(request))
    return reply(Accepted(seq=seq))
