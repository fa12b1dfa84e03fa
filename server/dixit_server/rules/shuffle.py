"""Shuffles that anyone with the seed can repeat. docs/protocol.md gives the recipe."""

import hashlib
import hmac
from collections.abc import Iterable


def commitment(seed: str) -> str:
    """The SHA-256 of a seed's 32 bytes. Both are written in hexadecimal."""
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def draw(seed: str, label: str) -> int:
    """A 256-bit number: so large that its remainder by a deck's size has no measurable bias."""
    return int.from_bytes(hmac.digest(bytes.fromhex(seed), label.encode(), "sha256"), "big")


def shuffled(seed: str, label: str, cards: Iterable[str]) -> tuple[str, ...]:
    """Fisher-Yates from sorted order, so the result hides the order in which the cards came."""
    order = sorted(cards)
    for i in range(len(order) - 1, 0, -1):
        j = draw(seed, f"{label}:{i}") % (i + 1)
        order[i], order[j] = order[j], order[i]
    return tuple(order)
