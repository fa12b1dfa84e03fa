"""Events, and the differences between them, in a player's words."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from dixit_server.rules import events as e
from dixit_server.rules.game import Game

_NAMES_A_PLAYER = {"player", "by", "host", "storyteller", "winners", "voters", "late"}
_LABELS = {
    "base": "points for the clue or the guess",
    "bonus": "bonus",
    "single_vote": "point for a single vote",
    "total": "total for the round",
    "late": "latecomers",
    "kept": "seat kept",
    "dealt_in": "newcomers",
    "color": "colour",
    "seed_hash": "seed's hash",
}
# Fields that only group others.
_UNSAID = {"result", "points", "hands", "seats"}


def shown(value: object, longest: int = 60) -> str:
    """A value from a record, short enough for a message."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= longest else f"{text[:longest]}..."


def describe(event: e.Event, game: Game) -> str:
    """A noun phrase for an event that comes next in `game`."""
    player = getattr(event, "player", "")
    return event.called.format(
        event=event,
        now=f"round {game.round.number}",
        player=game.players[player].name if player in game.players else shown(player),
        name=shown(getattr(event, "name", "")),
    )


def difference(found: e.Event, expected: e.Event, names: Mapping[str, str]) -> str:
    """The first way in which two events of one type differ."""
    ours, theirs, where, field = _plain(expected), _plain(found), list[str](), ""
    while (step := _first_unequal(theirs, ours)) is not None:
        if isinstance(step, str):
            field = step
            where += [f"{names[step]}'s hand"] if step in names else _label(step)
        elif field in ("points", "dealt_in", "seats"):
            where.append(f"for {names.get(ours[step]['player'])}")
        else:
            where.append(f"{'number' if field in _NAMES_A_PLAYER else 'card'} {step + 1}")
        ours, theirs = ours[step], theirs[step]
    said, due = (_in_words(value, field, names) for value in (theirs, ours))
    return f"the record has {said} where the rules give {due} ({', '.join(where) or field})"


def _plain(event: e.Event) -> Any:
    return msgspec.json.decode(msgspec.json.encode(event))


def _label(field: str) -> list[str]:
    return [] if field in _UNSAID else [_LABELS.get(field, field.replace("_", " "))]


def _first_unequal(theirs: Any, ours: Any) -> Any:
    """The key or index to look into next, or None where the two are best shown whole."""
    if isinstance(ours, dict) and theirs.keys() == ours.keys():
        return next((key for key in ours if theirs[key] != ours[key]), None)
    if isinstance(ours, list) and len(theirs) == len(ours):
        return next((i for i, item in enumerate(ours) if theirs[i] != item), None)
    return None


def _in_words(value: object, field: str, names: Mapping[str, str]) -> str:
    if isinstance(value, dict) and field == "hands":
        return f"hands for {_in_words(list(value), 'player', names)}"
    if field in _NAMES_A_PLAYER and not isinstance(value, bool):
        players = value if isinstance(value, list) else [] if value is None else [value]
        return ", ".join(names.get(str(p)) or shown(p) for p in players[:12]) or "nobody"
    return f"a list of {len(value)}" if isinstance(value, list) else shown(value)
