"""Group commit: whatever queued during one flush is the next flush."""

import asyncio
import time
from collections.abc import Callable, Sequence

from msgspec import Struct

from dixit_server.rules import events as e
from dixit_server.store.database import STATEMENT_ERRORS, Database
from dixit_server.store.rows import Head, Row, as_json

_APPEND = f"SELECT append_events({', '.join(f'${n}' for n in range(1, 17))})"
_GAMES_PER_FLUSH = 500
# Most events are these, and they change nothing that a list of games shows.
_WITHIN_A_ROUND = (e.VoteCast, e.CardsPlayed, e.ClueGiven, e.TableRevealed, e.DeadlineSet)


class _Append(Struct):
    expected: tuple[int, int]
    head: Head
    rows: Sequence[Row]
    won: asyncio.Future[bool]


class Appender:
    """`on_commit` hears which games each flush advanced, and how many seconds it took."""

    def __init__(self, database: Database, on_commit: Callable[[list[str], float], None]) -> None:
        self._database = database
        self._on_commit = on_commit
        self._queue: list[_Append] = []
        self._flushing: asyncio.Task[None] | None = None

    def append(
        self, expected: tuple[int, int], head: Head, rows: Sequence[Row]
    ) -> asyncio.Future[bool]:
        """Commit `rows` if the game's last `(seq, at)` is still `expected`, and say whether it was.

        A game may have one append outstanding. After Unavailable the rows may yet appear; but they
        and any later attempt expect the same head, so at most one of them ever wins.
        """
        won: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._queue.append(_Append(expected, head, rows, won))
        if self._flushing is None:
            self._flushing = asyncio.create_task(self._flush_all())
        return won

    async def close(self) -> None:
        if self._flushing is not None:
            self._flushing.cancel()
            await asyncio.wait([self._flushing])

    async def _flush_all(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue[:_GAMES_PER_FLUSH], self._queue[_GAMES_PER_FLUSH:]
                await self._flush(batch)
        finally:
            self._flushing = None

    async def _flush(self, batch: list[_Append]) -> None:
        began = time.perf_counter()
        try:
            async with self._database.connection(for_appends=True) as connection:
                winners: list[str] = await connection.fetchval(_APPEND, *_columns(batch))
        except Exception as error:  # noqa: BLE001
            if len(batch) > 1 and isinstance(error, (*STATEMENT_ERRORS, ValueError)):
                # One game's bad row has rolled back all the others.
                await self._flush(batch[: len(batch) // 2])
                await self._flush(batch[len(batch) // 2 :])
                return
            for append in batch:
                if not append.won.done():
                    append.won.set_exception(error)
            return
        won = set(winners)
        for append in batch:
            if not append.won.done():
                append.won.set_result(append.head.game.id in won)
        self._on_commit(winners, time.perf_counter() - began)


def _columns(batch: list[_Append]) -> list[tuple[object, ...]]:
    heads = [
        (
            *(a.head.game.id, *a.expected, a.head.game.seq, a.head.at),
            *(a.head.due_at, a.head.status, a.head.listed, _new_summary(a)),
        )
        for a in batch
    ]
    events = [
        (
            *(a.head.game.id, row.entry.seq, row.entry.at, as_json(row.entry.event)),
            *(row.player, row.command_id, row.token_hash),
        )
        for a in batch
        for row in a.rows
    ]
    return [*zip(*heads, strict=True), *zip(*events, strict=True)]


def _new_summary(append: _Append) -> str | None:
    for row in append.rows:
        if not isinstance(row.entry.event, _WITHIN_A_ROUND):
            return as_json(append.head.summary())
    return None
