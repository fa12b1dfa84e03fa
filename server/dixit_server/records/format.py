"""The lines of a record other than its entries. This is a permanent format."""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT = "dixit-record"
VERSION = 1

Count = Annotated[int, Meta(ge=0)]


class Header(Struct, frozen=True):
    """The first line. Its counts show when a file is cut off at the end of a line."""

    format: str
    version: int
    game: str
    events: Count
    recordings: Count = 0


class RecordingLine(Struct, frozen=True):
    """The audio of the clue that names `sound`. In JSON, `data` is base64."""

    sound: str
    media_type: str
    data: bytes


class BadRecord(Exception):
    """A record's first fault, as a sentence for a player. `seq` is the event at fault, if any."""

    def __init__(self, message: str, seq: int | None = None) -> None:
        super().__init__(message)
        self.seq = seq
