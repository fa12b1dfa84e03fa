"""The routes that read games: lists, views, events, presence and records."""

import asyncio
import re
from contextlib import suppress

from aiohttp import web

from dixit_protocol.v1 import Code, EventPage, GamePage, PlayerId, Status
from dixit_server.api import reading
from dixit_server.api.node import NODE
from dixit_server.api.reading import reply
from dixit_server.history.log import Log
from dixit_server.live.game import LiveGame
from dixit_server.records.writing import sounds_named, whole_record
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.views import open_view, view_of
from dixit_server.rules.wire import project_entry
from dixit_server.store import games

routes = web.RouteTableDef()

_EVENTS_PER_PAGE = 5000
_GAMES_PER_PAGE = 100
_EVENTS_PER_REQUEST = 100
_EVENTS_PER_RECORDING = 1000


@routes.get("/v1/games")
async def list_games(request: web.Request) -> web.Response:
    typed = request.query.get("status")
    statuses = [status for status in Status if typed in (None, status)]
    if not statuses:
        raise Refusal(Code.MALFORMED, f"`status` must be one of: {', '.join(Status)}.")
    before = games.NEWEST
    if (cursor := request.query.get("cursor")) is not None:
        if not (parts := re.fullmatch(r"([0-9]{1,18})-([0-9a-z]{1,32})", cursor)):
            raise Refusal(Code.MALFORMED, "`cursor` must be the `next` of an earlier page.")
        before = (int(parts[1]), parts[2])
    limit = min(reading.whole_number(request, "limit", least=1) or 25, _GAMES_PER_PAGE)
    found = await games.listed(
        request.app[NODE].registry.services.database, statuses, before, limit + 1
    )
    page = tuple(found[:limit])
    following = f"{page[-1].created_at}-{page[-1].game}" if len(found) > limit else None
    return reply(GamePage(games=page, next=following))


@routes.get("/v1/games/{game}")
async def show_game(request: web.Request) -> web.Response:
    live = await reading.live_game(request)
    log, viewer = live.log, reading.caller(request, live)
    seq = reading.whole_number(request, "at", least=1) or log.game.seq
    if seq > log.game.seq:
        raise Refusal(Code.MALFORMED, f"`at` must be from 1 to {log.game.seq}.")
    if request.query.get("as") == "all":
        _must_be_over(log)
        return reply(open_view(log.game_at(seq)))
    return reply(view_of(log.game_at(seq), _eyes(request, log) or viewer))


@routes.get("/v1/games/{game}/events")
async def list_events(request: web.Request) -> web.Response:
    live = await reading.live_game(request)
    viewer = reading.caller(request, live)
    after, after_at = (reading.whole_number(request, name) for name in ("after", "after_at"))
    log, after, wait = live.log, after or 0, reading.seconds(request, "wait")
    if after_at is not None and not log.holds(after, after_at):
        raise _history_changed()
    if wait and log.game.seq <= after:
        await _LongPoll(live, viewer, after).wait(request, wait)
        # The token may have been revoked by the very events that ended the wait.
        reading.caller(request, live)
        if live.log is not log:
            raise _history_changed()
    viewer = _eyes(request, log) or viewer
    entries = log.page(after, _EVENTS_PER_PAGE)
    _charge(request, len(entries))
    events = tuple([project_entry(entry, viewer) for entry in entries])
    return reply(EventPage(events=events, more=after + len(events) < log.game.seq))


@routes.get("/v1/games/{game}/presence")
async def show_presence(request: web.Request) -> web.Response:
    live = await reading.live_game(request)
    reading.caller(request, live)
    crowd = await request.app[NODE].registry.peers.crowd(live)
    return reply(live.subscribers.presence(live.log.game, crowd))


@routes.get("/v1/games/{game}/record")
async def download_record(request: web.Request) -> web.Response:
    live = await reading.live_game(request)
    _must_be_over(live.log)
    entries = live.log.entries
    _charge(request, len(entries) + _EVENTS_PER_RECORDING * len(sounds_named(entries)))
    return web.Response(
        body=whole_record(request.app[NODE].registry.services.database, entries),
        content_type="application/jsonl",
        headers={"Content-Disposition": f'attachment; filename="dixit-{live.id}.jsonl"'},
    )


class _LongPoll:
    def __init__(self, live: LiveGame, player: PlayerId | None, after: int) -> None:
        self.player = player
        self._live, self._updates, self._after = live, live.updates, after
        self._over = asyncio.Event()

    def deliver(self) -> None:
        if self._live.updates is not self._updates or self._live.log.game.seq > self._after:
            self._over.set()

    async def wait(self, request: web.Request, seconds: float) -> None:
        node = request.app[NODE]
        with node.limiter.socket(node.limiter.address(request)), suppress(TimeoutError):
            self._live.subscribers.add(self)
            node.closers.add(self._over.set)
            try:
                longest = 0 if node.draining else node.options.timing.longest_poll
                await asyncio.wait_for(self._over.wait(), min(seconds, longest))
            finally:
                node.closers.discard(self._over.set)
                self._live.subscribers.remove(self)


def _eyes(request: web.Request, log: Log) -> PlayerId | None:
    """The seat that `as` asks to look through."""
    if "as" not in request.query:
        return None
    _must_be_over(log)
    return log.game.player(request.query["as"]).id


def _must_be_over(log: Log) -> None:
    if log.game.ending is None:
        raise Refusal(Code.GAME_NOT_OVER, "Secrets stay secret until the game is over.")


def _history_changed() -> Refusal:
    return Refusal(
        Code.HISTORY_CHANGED, "The game's history has changed. Start again from its view."
    )


def _charge(request: web.Request, events: int) -> None:
    """A long stretch of history counts as several requests."""
    limiter = request.app[NODE].limiter
    limiter.requests.take(limiter.address(request), events // _EVENTS_PER_REQUEST)
