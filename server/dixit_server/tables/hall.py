"""The games in this node's memory, and the rounds that keep them moving and let them go."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

import structlog

from dixit_server.decks.shelf import Shelf
from dixit_server.rules.actions import ReplaceHost
from dixit_server.rules.refusal import Refusal
from dixit_server.store import games, sounds
from dixit_server.store.appender import Appender
from dixit_server.store.batches import Batches
from dixit_server.store.clock import now_ms
from dixit_server.store.database import Database
from dixit_server.tables import chores
from dixit_server.tables.keys import Mint, checked_game_id
from dixit_server.tables.peers import Peers
from dixit_server.tables.table import Services, Table
from dixit_server.tables.timing import Timing

logger = structlog.get_logger()

_MOST_UNATTENDED = 2_000
_SWEEP_PAGE = 1_000
_LOADS_AT_ONCE = 4
_LOADS_PER_SWEEP = 400


class Hall:
    def __init__(self, database: Database, shelf: Shelf, mint: Mint, timing: Timing) -> None:
        appender = Appender(database, self._committed)
        tails = Batches(partial(games.tails, database))
        self.services = Services(database, appender, tails, shelf, timing)
        self.mint = mint
        self.tables: dict[str, Table] = {}
        self.peers = Peers(database, self.tables, timing)
        # Hears how many games each commit advanced, and how many seconds it took.
        self.on_commit: Callable[[int, float], None] = lambda _games, _seconds: None

    async def table(self, typed_id: str, *, current: bool = True) -> Table:
        """A game's table. Unless it is `current`, it may lag behind what other nodes have done."""
        game_id = checked_game_id(typed_id)
        table = self.tables.get(game_id)
        if table is None:
            table = self.tables[game_id] = Table(game_id, self.services)
        table.used_at = time.monotonic()
        if current or table.updates is None:
            await table.catch_up()
        # Whoever follows a table that was let go meanwhile would hear nothing more.
        return table if self.tables.get(game_id) is table else await self.table(game_id)

    async def sweep(self) -> None:
        """Set an alarm for every game with a chore coming, bringing it into memory if need be."""
        timing, after, to_load = self.services.timing, (0, ""), list[str]()
        horizon = now_ms() + int(2000 * timing.poll)
        while len(to_load) < _LOADS_PER_SWEEP:
            due = await games.due(self.services.database, horizon, after, _SWEEP_PAGE)
            for at, game_id in due:
                table = self.tables.get(game_id)
                if table and table.updates and chores.due_at(table.log.position, timing) == at:
                    table.set_alarm()
                else:
                    to_load.append(game_id)
            if len(due) < _SWEEP_PAGE:
                break
            after = due[-1]
        del to_load[_LOADS_PER_SWEEP:]
        await asyncio.gather(
            *(self._load(to_load[n::_LOADS_AT_ONCE]) for n in range(_LOADS_AT_ONCE))
        )

    async def tidy(self) -> None:
        """Replace hosts who have stayed away, and forget games that nobody is using."""
        now, timing = time.monotonic(), self.services.timing
        for table in self.tables.values():
            if table.updates is not None:
                self._mind_host(table, now)
        unattended = sorted(
            (table for table in self.tables.values() if not table.busy), key=lambda t: -t.used_at
        )
        for rank, table in enumerate(unattended):
            if not table.updates or now - table.used_at > timing.linger or rank >= _MOST_UNATTENDED:
                self.peers.forget(self.tables.pop(table.id))

    async def clean(self) -> None:
        await sounds.clean(self.services.database)

    async def _load(self, game_ids: list[str]) -> None:
        for game_id in game_ids:
            try:
                (await self.table(game_id)).set_alarm()
            except Refusal as refusal:
                if refusal.code.retryable:
                    return
            except Exception:
                logger.exception("game_unreadable", game=game_id)

    def _mind_host(self, table: Table, now: float) -> None:
        game, online = table.log.game, table.audience.everywhere().online
        if (
            game.host in online
            or game.ending is not None
            or not any(person.id in online for person in game.people())
            # While Postgres is down, the host may be on another node and unable to say so.
            or self.services.database.up_since is None
        ):
            table.host_away_since = None
        elif table.host_away_since is None:
            table.host_away_since = now
        elif now - table.host_away_since >= self.services.timing.host_away:
            table.host_away_since = None
            table.nudge(
                lambda draft: draft.game.host == game.host and draft.act(ReplaceHost(online))
            )

    def _committed(self, game_ids: list[str], seconds: float) -> None:
        self.peers.tell(game_ids)
        self.on_commit(len(game_ids), seconds)


@asynccontextmanager
async def open_hall(database: Database, timing: Timing) -> AsyncIterator[Hall]:
    hall = Hall(
        database, await Shelf.open(database), Mint(await games.server_key(database)), timing
    )
    await hall.peers.exchange()
    rounds = (hall.sweep, hall.tidy, hall.peers.exchange)
    tasks = [asyncio.create_task(_every(timing.poll, round_)) for round_ in rounds]
    tasks.append(asyncio.create_task(_every(timing.cleaning, hall.clean)))
    tasks += [asyncio.create_task(hall.peers.listen()), asyncio.create_task(hall.peers.speak())]
    try:
        yield hall
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await asyncio.gather(*(table.close() for table in hall.tables.values()))
        await hall.services.appender.close()
        await hall.services.tails.close()
        with suppress(Refusal, TimeoutError):
            await asyncio.wait_for(hall.peers.leave(), 0.5)


async def _every(seconds: float, round_: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await round_()
        except Refusal:
            pass  # The database has logged that it is down.
        except Exception:
            logger.exception("round_failed", round=round_.__name__)
        await asyncio.sleep(seconds)
