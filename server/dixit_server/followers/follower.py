"""What a follower declares, and what it is given."""

from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from msgspec import Struct

from dixit_server.history.draft import Draft
from dixit_server.history.log import Log
from dixit_server.rules.events import Event
from dixit_server.store.database import Connection

E = TypeVar("E", bound=Event)


class Occasion(Struct, frozen=True):
    """`log` ends with the event. `connection` and `create_game` are in the work's transaction."""

    log: Log
    connection: Connection
    create_game: Callable[[Draft], Awaitable[None]]


class Follower(Struct, Generic[E], frozen=True, kw_only=True):
    """`name` is stored with its work, so it never changes.

    What `run` writes through its occasion counts exactly once. Anything else that it does may be
    repeated. Events come in no promised order. If it makes a game, `creates` gives that game's id.
    """

    name: str
    follows: type[E]
    run: Callable[[E, Occasion], Awaitable[None]]
    creates: Callable[[E], str | None] = lambda _event: None
