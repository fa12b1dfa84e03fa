"""Update frames, encoded once for all who may see the same thing."""

from dixit_protocol.v1 import PlayerId, Update, View, encode
from dixit_server.rules.sight import insiders, project_entry
from dixit_server.rules.views import personal_view, public_view
from dixit_server.tables.log import Log

# A reader that has stalled leaves one whole update in memory.
_EVENTS_PER_UPDATE = 50


class Updates:
    """Remembers one stretch of the log: followers that keep up all ask for the same one."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self._stretch = (0, 0)
        self._insiders: set[PlayerId] = set()
        self._public: View | None = None
        self._frames: dict[tuple[PlayerId | None, bool], bytes] = {}

    def after(self, cursor: int, viewer: PlayerId | None, views: bool) -> tuple[bytes, int]:
        """The frame that follows `cursor`, and the cursor after it."""
        entries = self.log.page(cursor, _EVENTS_PER_UPDATE)
        end = cursor + len(entries)
        if self._stretch != (cursor, end):
            self._stretch, self._public, self._frames = (cursor, end), None, {}
            self._insiders = {player for entry in entries for player in insiders(entry.event)}
        if not views and viewer not in self._insiders:
            viewer = None
        frame = self._frames.get((viewer, views))
        if frame is None:
            events = tuple([project_entry(entry, viewer) for entry in entries])
            view = self._view(end, viewer) if views else None
            frame = self._frames[viewer, views] = encode(Update(events=events, view=view))
        return frame, end

    def _view(self, seq: int, viewer: PlayerId | None) -> View:
        game = self.log.game_at(seq)
        self._public = self._public or public_view(game)
        return personal_view(game, self._public, viewer)
