"""When to try again, and how long to wait first."""

import asyncio
import math
import random
import time
from collections.abc import Mapping

from dixit_client._errors import DixitError, Refused, Unreachable
from dixit_protocol.v1 import Code

RETRY_STATUSES = (408, 429, 500, 502, 503, 504)
_RETRY_CODES = [code for code in Code if code.retryable] + [Code.TOO_SLOW]
_FIRST_WAIT, _LONGEST_WAIT = 0.1, 5.0


class Setback(Exception):
    """A failure that may pass. `error` is what to raise if it does not."""

    def __init__(self, error: DixitError, retry_after: float | None = None) -> None:
        super().__init__(str(error))
        self.error = error
        self.retry_after = retry_after


def refusal(code: str, message: str, retry_after: float | None) -> Refused | Setback:
    refused = Refused(code, message)
    return Setback(refused, retry_after) if code in _RETRY_CODES else refused


def no_answer(server: object, cause: object, retry_after: float | None = None) -> Setback:
    reason = "it did not answer in time" if isinstance(cause, TimeoutError) else cause
    return Setback(Unreachable(f"Cannot reach {server}: {reason}"), retry_after)


def retry_after_header(headers: Mapping[str, str] | None) -> float | None:
    asked = (headers or {}).get("Retry-After", "")
    return float(asked) if asked.isdecimal() else None


class Backoff:
    """Waits that double, with jitter so that a crowd does not come back all at once."""

    def __init__(self, patience: float = math.inf) -> None:
        self._give_up = time.monotonic() + patience
        self._ceiling = _FIRST_WAIT

    async def wait(self, setback: Setback) -> None:
        """Sleep until the next attempt, or raise if that would be too late."""
        left, least = self._give_up - time.monotonic(), setback.retry_after or 0
        if least >= left:
            raise setback.error from None
        pause = least + random.uniform(0, self._ceiling)
        self._ceiling = min(2 * self._ceiling, _LONGEST_WAIT)
        await asyncio.sleep(min(pause, left))
