"""Everything that can happen to a game, with the facts from outside that deciding it needs."""

from msgspec import Struct

from dixit_protocol.v1 import Command, PlayerId
from dixit_server.rules.events import Cards


class Move(Struct, frozen=True):
    """A seat's command.

    `online` guides the choice of an heir when the host leaves. `deck` holds the cards for
    `start_game`, and `rematch` the new game's id for `rematch`.
    """

    player: PlayerId
    command: Command
    online: frozenset[PlayerId] = frozenset()
    deck: Cards = ()
    rematch: str = ""


class Join(Struct, frozen=True):
    name: str
    color: str | None = None


class ReissueToken(Struct, frozen=True):
    player: PlayerId
    by: PlayerId


class ReplaceHost(Struct, frozen=True):
    """The host has stayed offline while those `online` were there."""

    online: frozenset[PlayerId]


class TimeOut(Struct, frozen=True):
    """The deadline has passed."""


class Abandon(Struct, frozen=True):
    """Nothing has happened for `bounds.ABANDON_SECONDS`."""


Action = Move | Join | ReissueToken | ReplaceHost | TimeOut | Abandon
