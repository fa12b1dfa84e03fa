"""Collects reference cycles in pauses that stay short however many sockets are open.

Python's own trigger counts allocations less frees. A move frees about as much as it makes, so the
young objects of every open socket pile up uncounted, and one collection then walks them all.
"""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS = 0.1
# Measuring the heap walks it, so that is done once in so many rounds.
_ROUNDS_PER_MEASURE = 50
_GROWTH = 2


class Collector:
    def __init__(self) -> None:
        self._rounds = 0
        self._least = sys.getallocatedblocks()

    def collect(self) -> None:
        """The young objects; or all, if the heap has doubled since it was last known to be live."""
        self._rounds += 1
        if self._rounds % _ROUNDS_PER_MEASURE == 0:
            blocks = sys.getallocatedblocks()
            self._least = min(self._least, blocks)
            if blocks >= _GROWTH * self._least:
                gc.collect()
                self._least = sys.getallocatedblocks()
        gc.collect(0)


@contextmanager
def collecting_by_the_clock() -> Iterator[None]:
    async def run(collector: Collector) -> None:
        while True:
            await asyncio.sleep(_SECONDS)
            collector.collect()

    gc.collect()
    gc.freeze()
    gc.disable()
    task = asyncio.create_task(run(Collector()))
    try:
        yield
    finally:
        task.cancel()
        gc.unfreeze()
        gc.enable()
