"""The deck that ships is whole, and is what its sources say."""

import tomllib
from pathlib import Path

import msgspec
from PIL import Image

from dixit_server.decks.built_in import FOLDER, built_in_deck, built_in_pictures
from dixit_server.decks.deck import make_deck, picture_hash
from dixit_server.decks.webp import IMAGE_SIZE, THUMBNAIL_SIZE

SOURCES = Path(__file__).parents[2] / "server" / "art" / "cards"
DECK = built_in_deck()


def test_it_has_84_cards_with_the_words_of_their_sources():
    assert [card.id for card in DECK.cards] == sorted(path.stem for path in SOURCES.glob("*.svg"))
    assert len(DECK.cards) == 84
    for card in DECK.cards:
        words = tomllib.loads((SOURCES / f"{card.id}.toml").read_text(encoding="utf-8"))
        shipped = msgspec.json.decode(msgspec.json.encode(card))
        assert {key: shipped[key] for key in words} == words, "run make cards"
        assert card.description.endswith(".") and len(card.associations) >= 25


def test_its_id_and_hashes_come_from_its_content():
    assert make_deck(DECK.name, DECK.cards).id == DECK.id
    files = {picture_hash(path.read_bytes()): path for path in FOLDER.glob("*.webp")}
    assert files == built_in_pictures()
    assert len(files) == 2 * 84


def test_every_picture_is_a_small_webp():
    files = built_in_pictures()
    for card in DECK.cards:
        for path, size in (files[card.image], IMAGE_SIZE), (files[card.thumbnail], THUMBNAIL_SIZE):
            with Image.open(path) as picture:
                assert (picture.format, picture.size) == ("WEBP", size)
            assert path.stat().st_size < 100_000
