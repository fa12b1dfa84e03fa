"""What the readers of all four formats share: a bound on their work, and their complaints."""

from collections.abc import Iterator

# Fifteen seconds of the shortest Opus packets come to 6,000.
_MOST_PARTS = 20_000

CUT_OFF = "is cut off or damaged"
NOT_ONLY_AUDIO = "must hold one audio track and nothing else"


class Unfit(Exception):
    """The message finishes the sentence "That recording…"."""


def steps() -> Iterator[None]:
    """One step for each part of a file that a reader visits, until there have been too many."""
    yield from [None] * _MOST_PARTS
    raise Unfit("has too many parts")


def cut(data: bytes, start: int, size: int) -> bytes:
    if size < 0 or start + size > len(data):
        raise Unfit(CUT_OFF)
    return data[start : start + size]
