"""The AsyncAPI 3 description of the WebSocket, from the server's side."""

from dixit_protocol import v1
from dixit_server.api.specs.schemas import GROWTH, UNIONS, Json, schemas, used_by

_HOME = "#/components/schemas/"
_CHANNEL = {"$ref": "#/channels/game"}
_FRAMES = [frame.__name__ for frame in UNIONS["ClientFrame"] + UNIONS["ServerFrame"]]
_WITH_ID = ("CommandFrame", "Ack", "Error")
_CLOSE_CODES = ", ".join(f"{code.value} ({code.name.lower()})" for code in v1.Close)


def asyncapi() -> Json:
    available = schemas(_HOME)
    messages = {name: _message(name, available[name]) for name in [*_FRAMES, "FutureFrame"]}
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "Dixit",
            "version": str(v1.PROTOCOL),
            "description": f"Play and watch games of Dixit over a WebSocket. {GROWTH}",
            "license": {"name": "MIT"},
        },
        "defaultContentType": "application/json",
        "servers": {"plain": _server("ws"), "secure": _server("wss")},
        "channels": {
            "game": {
                "address": "/v1/games/{game}/ws",
                "description": "One game. Each text message is one JSON object. The server closes "
                f"with {_CLOSE_CODES}. Codes 4400 to 4499 are final; after any other, reconnect.",
                "parameters": {"game": {"description": "The game's id."}},
                "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in messages},
            }
        },
        "operations": {
            "hello": _exchange("Start or resume following the game", "Hello", "Welcome", "Error"),
            "command": _exchange("Act for the hello's seat", "CommandFrame", "Ack", "Error"),
            "ping": _exchange("Check that the link is alive", "Ping", "Pong"),
            "news": {
                "action": "send",
                "summary": "What the server sends unasked. An error here comes before a close.",
                **_on_the_channel("Update", "Presence", "Error", "FutureFrame"),
            },
        },
        "components": {"messages": messages, "schemas": used_by(messages, available)},
    }


def _server(protocol: str) -> Json:
    """AsyncAPI has no relative addresses, so the reader fills in where the server is."""
    return {
        "host": "{host}",
        "pathname": "{base}",
        "protocol": protocol,
        "variables": {
            "host": {"description": "The server's host and port.", "default": "127.0.0.1:8000"},
            "base": {
                "description": "The path that it is served under, if any.",
                "default": "",
                "examples": ["/games/dixit"],
            },
        },
    }


def _message(name: str, schema: Json) -> Json:
    message: Json = {
        "name": name,
        "summary": schema["description"].partition("\n")[0],
        "payload": {"$ref": _HOME + name},
    }
    if name in _WITH_ID:
        message["correlationId"] = {"location": "$message.payload#/id"}
    if "examples" in schema:
        message["examples"] = [{"payload": example} for example in schema.pop("examples")]
    return message


def _exchange(summary: str, asked: str, *answers: str) -> Json:
    return {
        "action": "receive",
        "summary": summary,
        **_on_the_channel(asked),
        "reply": _on_the_channel(*answers),
    }


def _on_the_channel(*names: str) -> Json:
    messages = [{"$ref": f"{_CHANNEL['$ref']}/messages/{name}"} for name in names]
    return {"channel": _CHANNEL, "messages": messages}
