"""A finished game as JSON Lines: a header, then its entries up to `game_finished`."""

from collections.abc import Sequence

import msgspec

from dixit_server.rules.events import Entry, GameCreated, GameFinished


def write_record(entries: Sequence[Entry]) -> bytes:
    created = entries[0].event
    assert isinstance(created, GameCreated)
    last = next(entry.seq for entry in reversed(entries) if isinstance(entry.event, GameFinished))
    header = {"format": "dixit-record", "version": 1, "game": created.game, "events": last}
    return msgspec.json.Encoder().encode_lines([header, *entries[:last]])
