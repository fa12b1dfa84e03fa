"""Many games' requests in one statement: whatever queues during one batch is the next batch."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from dixit_server.store.database import STATEMENT_ERRORS

Request = TypeVar("Request")
Answer = TypeVar("Answer")

_LARGEST = 500


class Batches(Generic[Request, Answer]):
    """`run` answers a list of requests, in order. It begins only after each of them was made."""

    def __init__(self, run: Callable[[list[Request]], Awaitable[Sequence[Answer]]]) -> None:
        self._run = run
        self._queue: list[tuple[Request, asyncio.Future[Answer]]] = []
        self._running: asyncio.Task[None] | None = None

    def ask(self, request: Request) -> asyncio.Future[Answer]:
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Answer] = loop.create_future()
        self._queue.append((request, answer))
        if self._running is None:
            self._running = loop.create_task(self._run_all())
        return answer

    async def close(self) -> None:
        if self._running is not None:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _run_all(self) -> None:
        try:
            while self._queue:
                batch, self._queue = self._queue[:_LARGEST], self._queue[_LARGEST:]
                await self._answer(batch)
        finally:
            self._running = None

    async def _answer(self, batch: list[tuple[Request, asyncio.Future[Answer]]]) -> None:
        try:
            answers = await self._run([request for request, _ in batch])
        except Exception as error:  # noqa: BLE001
            if len(batch) > 1 and isinstance(error, (*STATEMENT_ERRORS, ValueError)):
                # One game's bad row has failed all the others.
                await self._answer(batch[: len(batch) // 2])
                await self._answer(batch[len(batch) // 2 :])
                return
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
            return
        for (_, future), answer in zip(batch, answers, strict=True):
            if not future.done():
                future.set_result(answer)
