"""What one viewer knows of a game, kept up to date from the server's frames."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence

from msgspec import Struct

from dixit_client._errors import DixitError
from dixit_protocol.v1 import Entry, PlayerId, Presence, ProtocolError, View, Welcome, reduce

MOST_UNREAD = 10_000


class Reset(Struct, frozen=True):
    """The next entry does not follow from the last. Drop what you derived, and start from `view`.

    The server's history changed, or too many entries went unread.
    """

    view: View


class Mirror:
    def __init__(self, *, from_start: bool) -> None:
        self.view: View | None = None
        self.player: PlayerId | None = None
        self.presence: Presence | None = None
        self.clock_offset = 0.0
        self.unread: deque[Entry | Reset] = deque()
        # Where to resume. None asks for the present view instead.
        self.after: int | None = 0 if from_start else None
        self.after_at: int | None = None
        # Why no more will come.
        self.end: DixitError | None = None
        # The log's length when the present link was welcomed.
        self._head: int | None = None
        self._from_start = from_start
        self._changed = asyncio.Event()

    @property
    def current(self) -> bool:
        """Whether there is a link, and it has brought all that was missed."""
        return self._head is not None and self.view is not None and self.view.seq >= self._head

    def welcome(self, welcome: Welcome) -> None:
        if not welcome.resumed:
            if welcome.view is None:
                raise ProtocolError("The welcome neither resumes nor brings a view.")
            if self._from_start or self.view is not None:
                self._keep([Reset(welcome.view)], welcome.view)
            self.view, self.after, self.after_at = welcome.view, welcome.seq, welcome.at
        self.player, self._head = welcome.player, welcome.seq
        self.notify()

    def update(self, entries: Sequence[Entry]) -> None:
        """Raises ValueError, and changes nothing, unless the entries follow from the last."""
        if entries:
            self.view = reduce(self.view, entries, self.player)
            self.after, self.after_at = entries[-1].seq, entries[-1].at
            self._keep(entries, self.view)
            self.notify()

    def lose_link(self) -> None:
        self._head = self.presence = None
        self.notify()

    def finish(self, reason: DixitError) -> None:
        self.end = self.end or reason
        self.lose_link()

    def notify(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def until(self, ready: Callable[[], object]) -> None:
        while not ready():
            if self.end is not None:
                raise self.end.with_traceback(None)
            await self._changed.wait()

    def _keep(self, news: Sequence[Entry | Reset], view: View) -> None:
        self.unread.extend(news)
        if len(self.unread) > MOST_UNREAD:
            self.unread.clear()
            self.unread.append(Reset(view))
