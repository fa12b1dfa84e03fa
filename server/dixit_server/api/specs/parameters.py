"""What a request may carry in its path, its query and its headers."""

from dixit_protocol.v1 import Status
from dixit_server.api.specs.examples import DECK, GAME, SOUND
from dixit_server.api.specs.schemas import Json

_TEXT: Json = {"type": "string"}


def _number(least: int) -> Json:
    return {"type": "integer", "format": "int64", "minimum": least}


def _parameter(place: str, name: str, schema: Json, about: str, example: object = None) -> Json:
    return {
        "name": name,
        "in": place,
        "description": about,
        "required": place == "path",
        "schema": schema,
        **({} if example is None else {"example": example}),
    }


_ALL = (
    _parameter("path", "game", _TEXT, "A game's id. Letter case does not matter.", GAME),
    _parameter("path", "player", _TEXT, "A seat's id.", "p2"),
    _parameter("path", "deck", _TEXT, "The id of any version of a deck, or a deck's name.", DECK),
    _parameter("path", "picture", _TEXT, "As in a card's `image` or `thumbnail`."),
    _parameter("path", "sound", _TEXT, "A clue's `sound`.", SOUND),
    _parameter("query", "at", _number(1), "A `seq`: give the view as it was after that event."),
    _parameter(
        "query",
        "as",
        _TEXT,
        "Once the game is over, the id of a player through whose eyes to look. "
        "For a view, `all` shows every seat's secrets as `open_hands`.",
    ),
    _parameter("query", "after", _number(0), "The `seq` of the last entry you have; 0 if absent."),
    _parameter(
        "query",
        "after_at",
        _number(0),
        "That entry's `at`. If the log has no such entry, the answer is `history_changed`.",
    ),
    _parameter(
        "query",
        "wait",
        {"type": "number", "minimum": 0},
        "Seconds to wait for a later entry, if there is none yet. Cut to the server's limit.",
    ),
    _parameter("query", "status", {**_TEXT, "enum": list(Status)}, "Only games at this stage."),
    _parameter("query", "cursor", _TEXT, "The `next` of the page before."),
    _parameter("query", "limit", _number(1), "Games on a page: 25 if absent, and cut to 100."),
    _parameter(
        "header",
        "Idempotency-Key",
        {**_TEXT, "minLength": 1, "maxLength": 255},
        "Makes a retry safe: the same key and the same body give the same seat and token. "
        "So the key is a secret, and must be unguessable. Use a fresh random UUID.",
    ),
    _parameter(
        "header",
        "Creation-Key",
        _TEXT,
        "The operator's key, needed if `/v1/info` says `creation_key_required`.",
    ),
    _parameter("header", "If-None-Match", _TEXT, "The `ETag` of the copy that you hold."),
    _parameter("header", "Range", _TEXT, "One range of bytes.", "bytes=0-1023"),
)

PARAMETERS = {parameter["name"]: parameter for parameter in _ALL}
