"""The deck that ships with the server, as `make cards` rendered it."""

from functools import cache
from pathlib import Path

import msgspec

from dixit_server.decks.deck import Deck

NAME = "Dreams"
FOLDER = Path(__file__).with_name("dreams")
MANIFEST = FOLDER / "deck.json"


@cache
def built_in_deck() -> Deck:
    return msgspec.json.decode(MANIFEST.read_bytes(), type=Deck)


def picture_paths(card_id: str) -> tuple[Path, Path]:
    """Where a card's image and thumbnail are."""
    return FOLDER / f"{card_id}.webp", FOLDER / f"{card_id}.small.webp"


def built_in_pictures() -> dict[str, Path]:
    """Every picture's file, by its hash."""
    return {
        picture: path
        for card in built_in_deck().cards
        for picture, path in zip((card.image, card.thumbnail), picture_paths(card.id), strict=True)
    }
