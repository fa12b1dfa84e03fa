"""Everything that can happen to a game, with the facts from outside that deciding it needs."""

from typing import Generic, TypeVar

from msgspec import Struct

from dixit_protocol.v1 import Command
from dixit_server.rules.values import FIRST_RULESETS, Cards, PlayerId

C_co = TypeVar("C_co", bound=Command, covariant=True)


class Move(Struct, Generic[C_co], frozen=True, gc=False):
    """A seat's command.

    `online` guides the choice of an heir when the host leaves. `deck` holds the cards for
    `start_game`, and `rematch` the new game's id for `rematch`.
    """

    player: PlayerId
    command: C_co
    online: frozenset[PlayerId] = frozenset()
    deck: Cards = ()
    rematch: str = ""


class Join(Struct, frozen=True):
    """`rulesets` are those that the newcomer's client can play."""

    name: str
    color: str | None = None
    rulesets: tuple[str, ...] = FIRST_RULESETS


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


Action = Move[Command] | Join | ReissueToken | ReplaceHost | TimeOut | Abandon
