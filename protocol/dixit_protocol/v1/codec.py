"""JSON in and out, tolerant of what a newer server may add."""

from functools import cache
from typing import Any, TypeVar, get_args

import msgspec

from dixit_protocol.v1.events import Event
from dixit_protocol.v1.frames import ServerFrame

T = TypeVar("T")

_ENCODER = msgspec.json.Encoder()
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class ProtocolError(ValueError):
    """A message is not what the protocol allows."""


def type_name(message: msgspec.Struct | type[msgspec.Struct]) -> str:
    """The `type` that a command, event or frame has on the wire."""
    return str(message.__struct_config__.tag)


_KNOWN_EVENTS = tuple(type_name(event) for event in get_args(Event))
_KNOWN_FRAMES = tuple(type_name(frame) for frame in get_args(ServerFrame))


def encode(message: object) -> bytes:
    """A message as UTF-8 JSON."""
    try:
        return _ENCODER.encode(message)
    except UnicodeError as error:
        raise ProtocolError("The text holds half of a surrogate pair.") from error


def decode(data: bytes | str, shape: type[T]) -> T:
    """Read a message of a known shape. Events of an unknown type become `UnknownEvent`s."""
    message: T = _decode(data, shape)
    return message


def decode_frame(data: bytes | str) -> ServerFrame | None:
    """Read a frame from the server, or return None for a type of frame that is not known here."""
    try:
        frame: ServerFrame = _decode(data, ServerFrame)
    except ProtocolError:
        kind = decode(data, dict).get("type")
        if isinstance(kind, str) and kind not in _KNOWN_FRAMES:
            return None
        raise
    return frame


@cache
def _decoder(shape: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(shape)


def _decode(data: bytes | str, shape: Any) -> Any:
    try:
        try:
            return _decoder(shape).decode(data)
        except msgspec.ValidationError:
            return msgspec.convert(_wrap_unknown_events(msgspec.json.decode(data)), shape)
    except _UNREADABLE as error:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ProtocolError(f"Cannot read the message: {reason}") from error


def _wrap_unknown_events(message: Any) -> Any:
    entries = message.get("events", [message]) if isinstance(message, dict) else None
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case {"event": {"type": str(kind)} as event} if kind not in _KNOWN_EVENTS:
                entry["event"] = {"type": "unknown", "fields": event}
    return message
