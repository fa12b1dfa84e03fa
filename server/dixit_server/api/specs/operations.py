"""Every HTTP route: what it takes, what it gives, and how it may refuse."""

from typing import Literal

from msgspec import Struct

from dixit_protocol import v1
from dixit_protocol.v1 import Code
from dixit_server.api.specs.schemas import Json

# A JSON message of the protocol; or a schema for each media type; or no body.
Body = type[Struct] | dict[str, Json] | None


class Operation(Struct, frozen=True, kw_only=True):
    """`parameters` names those beyond the path's own. `replies` are all but the refusals."""

    id: str
    route: str
    summary: str
    description: str = ""
    token: Literal["none", "optional", "required"] = "none"
    parameters: tuple[str, ...] = ()
    takes: Body = None
    replies: dict[int, tuple[str, Body]]
    refusals: tuple[Code, ...] = ()


def _codes(names: str) -> tuple[Code, ...]:
    return tuple(map(Code, names.split()))


_BYTES = {"type": "string", "format": "binary"}
_AUDIO = dict.fromkeys(("audio/webm", "audio/ogg", "audio/mp4", "audio/wav"), _BYTES)
_ANY_OBJECT = {"application/json": {"type": "object"}}
_HEALTH = {
    "application/json": {
        "title": "Health",
        "type": "object",
        "properties": {"status": {"type": "string", "examples": ["ok"]}},
        "required": ["status"],
    }
}
_UNCHANGED = ("The copy that you hold is current.", None)

_BUSY = _codes("rate_limited unavailable")
_GAME = (*_BUSY, Code.GAME_NOT_FOUND)
_BODY = _codes("malformed too_large too_slow")
_NEWCOMER = _codes("bad_text unknown_color token_revoked ruleset_unsupported")
_REPLAY = _codes("malformed game_not_over unknown_player")
_NEVER_FOR_A_COMMAND = _codes(
    "unsupported_protocol hello_expected upgrade_required not_found method_not_allowed "
    "history_changed creation_key_required game_not_over game_locked name_taken bad_sound"
)

_PLAYING = (
    Operation(
        id="createGame",
        route="POST /v1/games",
        summary="Create a game, and host it",
        parameters=("Idempotency-Key", "Creation-Key"),
        takes=v1.CreateGame,
        replies={201: ("Your seat.", v1.Seat)},
        refusals=(
            *(_BUSY + _BODY + _NEWCOMER),
            *_codes("creation_key_required unknown_deck unknown_ruleset"),
        ),
    ),
    Operation(
        id="joinGame",
        route="POST /v1/games/{game}/players",
        summary="Take a seat",
        description="In a running game you are dealt in at the next round.",
        parameters=("Idempotency-Key",),
        takes=v1.JoinGame,
        replies={201: ("Your seat.", v1.Seat)},
        refusals=(
            *(_GAME + _BODY + _NEWCOMER),
            *_codes("game_over game_full game_locked limit_reached name_taken color_taken"),
        ),
    ),
    Operation(
        id="reissueToken",
        route="POST /v1/games/{game}/players/{player}/token",
        summary="Give a seat a fresh token",
        description="For the seat's owner, or the host. The old token stops working.",
        token="required",
        parameters=("Idempotency-Key",),
        replies={201: ("The seat, with its new token.", v1.Seat)},
        refusals=(
            *_GAME,
            *_codes("malformed not_host not_seated game_over limit_reached"),
            *_codes("unknown_player wrong_player"),
        ),
    ),
    Operation(
        id="sendCommand",
        route="POST /v1/games/{game}/commands",
        summary="Send a command",
        description="After `unavailable`, `internal` or no answer, the outcome is unknown: send "
        "the same command with the same `id`. It counts once.",
        token="required",
        takes=v1.CommandRequest,
        replies={200: ("The command is stored.", v1.Accepted)},
        refusals=tuple(code for code in Code if code not in _NEVER_FOR_A_COMMAND),
    ),
    Operation(
        id="uploadSound",
        route="POST /v1/games/{game}/sounds",
        summary="Upload a recording for your clue",
        description="For the storyteller, before the clue. WebM, Ogg, MP4 or WAV, judged by its "
        "content whatever the `Content-Type`.",
        token="required",
        takes={"application/octet-stream": _BYTES},
        replies={201: ("The recording is stored.", v1.SoundStored)},
        refusals=(*_GAME, *_BODY, *_codes("game_over wrong_phase not_storyteller bad_sound")),
    ),
)

_WATCHING = (
    Operation(
        id="listGames",
        route="GET /v1/games",
        summary="List the games that their hosts made public",
        parameters=("status", "cursor", "limit"),
        replies={200: ("A page of games, newest first.", v1.GamePage)},
        refusals=(*_BUSY, Code.MALFORMED),
    ),
    Operation(
        id="getView",
        route="GET /v1/games/{game}",
        summary="Look at a game",
        token="optional",
        parameters=("at", "as"),
        replies={200: ("The game as you may see it.", v1.View)},
        refusals=_GAME + _REPLAY,
    ),
    Operation(
        id="listEvents",
        route="GET /v1/games/{game}/events",
        summary="Read a game's log, or wait for more of it",
        token="optional",
        parameters=("after", "after_at", "wait", "as"),
        replies={200: ("The entries as you may see them; none if the wait ran out.", v1.EventPage)},
        refusals=(*_GAME, *_REPLAY, Code.HISTORY_CHANGED),
    ),
    Operation(
        id="openSocket",
        route="GET /v1/games/{game}/ws",
        summary="Open the WebSocket",
        description="asyncapi.json describes its frames. The token goes in the first of them.",
        replies={101: ("The socket is open. Say hello.", None)},
        refusals=_codes("upgrade_required rate_limited"),
    ),
    Operation(
        id="getPresence",
        route="GET /v1/games/{game}/presence",
        summary="See who is online",
        token="optional",
        replies={200: ("Who is there now.", v1.Presence)},
        refusals=_GAME,
    ),
    Operation(
        id="getRecord",
        route="GET /v1/games/{game}/record",
        summary="Download a finished game, with all its secrets",
        replies={200: ("A header line, then an entry a line.", {"application/jsonl": _BYTES})},
        refusals=(*_GAME, Code.GAME_NOT_OVER),
    ),
    Operation(
        id="getSound",
        route="GET /v1/games/{game}/sounds/{sound}",
        summary="Hear a clue's recording",
        parameters=("Range", "If-None-Match"),
        replies={
            200: ("The recording.", _AUDIO),
            206: ("The part of it that you asked for.", _AUDIO),
            304: _UNCHANGED,
            416: ("The range lies beyond its end.", None),
        },
        refusals=(*_GAME, Code.NOT_FOUND),
    ),
)

_DECKS = (
    Operation(
        id="listDecks",
        route="GET /v1/decks",
        summary="List the decks on offer",
        replies={200: ("The decks, the built-in one first.", v1.DeckList)},
        refusals=_BUSY,
    ),
    Operation(
        id="getDeck",
        route="GET /v1/decks/{deck}",
        summary="Get a deck's cards",
        parameters=("If-None-Match",),
        replies={200: ("The deck.", v1.Deck), 304: _UNCHANGED},
        refusals=(*_BUSY, Code.NOT_FOUND),
    ),
    Operation(
        id="getPicture",
        route="GET /v1/pictures/{picture}.webp",
        summary="Get a card's picture",
        parameters=("If-None-Match",),
        replies={200: ("The picture. It never changes.", {"image/webp": _BYTES}), 304: _UNCHANGED},
        refusals=_codes("not_found unavailable"),
    ),
)

_SERVER = (
    Operation(
        id="getInfo",
        route="GET /v1/info",
        summary="Get the server's versions, rulesets and limits",
        replies={200: ("What this server is and allows.", v1.Info)},
    ),
    *(
        Operation(
            id=f"get{name.title()}",
            route=f"GET /v1/{name}.json",
            summary=f"Get the {title}",
            replies={200: ("The document.", _ANY_OBJECT)},
        )
        for name, title in (
            ("openapi", "OpenAPI description of the routes"),
            ("asyncapi", "AsyncAPI description of the WebSocket"),
            ("schema", "JSON Schema of every message"),
        )
    ),
    Operation(
        id="getHealth",
        route="GET /healthz",
        summary="Ask whether the server is alive",
        replies={200: ("It is.", _HEALTH)},
    ),
    Operation(
        id="getReadiness",
        route="GET /readyz",
        summary="Ask whether the server can store moves",
        replies={200: ("It can.", _HEALTH)},
        refusals=(Code.UNAVAILABLE,),
    ),
    Operation(
        id="getMetrics",
        route="GET /metrics",
        summary="Get this node's metrics",
        replies={200: ("Prometheus's text format.", {"text/plain": {"type": "string"}})},
    ),
)

OPERATIONS = {"playing": _PLAYING, "watching": _WATCHING, "decks": _DECKS, "server": _SERVER}
