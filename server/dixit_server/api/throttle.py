"""Lets a crowd's work into the loop a little at a time, so that moves are served in between."""

import asyncio

_AT_ONCE = 8


class Throttle:
    """For newcomers, those who are catching up, and frames that commit nothing."""

    def __init__(self) -> None:
        self._room = asyncio.Semaphore(_AT_ONCE)

    async def wait(self) -> None:
        async with self._room:
            await asyncio.sleep(0)
