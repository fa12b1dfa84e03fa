"""Which decks a host may pick, and every version that a game may name."""

import re
import unicodedata
from collections.abc import Callable

import msgspec

from dixit_protocol.v1 import Code
from dixit_server.decks.built_in import built_in_deck, built_in_pictures
from dixit_server.decks.deck import Deck, DeckCard, slug
from dixit_server.decks.recent import Recent
from dixit_server.rules.refusal import Refusal
from dixit_server.rules.text import name_key
from dixit_server.store import decks as store
from dixit_server.store.database import Database
from dixit_server.store.decks import DeckRow

NAME_CHARACTERS = 60
CACHED_CARDS = 10_000
CACHED_PICTURE_BYTES = 32_000_000

_EXACT_ID = re.compile(r"([a-z0-9-]{1,40})-[0-9a-f]{12}")
_PICTURE_HASH = re.compile(r"[0-9a-f]{32}")


class Catalog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._built_in = built_in_deck()
        self._decks = Recent(self._load_deck, lambda deck: len(deck.cards), CACHED_CARDS)
        self._pictures = Recent(self._load_picture, len, CACHED_PICTURE_BYTES)
        self.built_in = self._built_in.id

    @classmethod
    async def open(cls, database: Database) -> "Catalog":
        """Store the built-in deck if it is new here, so that it outlives this release."""
        catalog = cls(database)
        if not await store.has_deck(database, catalog.built_in):
            files = built_in_pictures()
            await catalog._store(
                catalog._built_in, lambda key: files[key].read_bytes(), offer=False
            )
        return catalog

    async def offers(self) -> list[DeckRow]:
        """The decks that a host may pick, the built-in one first."""
        return [_row(self._built_in), *await store.offered_decks(self._database)]

    async def versions(self) -> list[DeckRow]:
        """Every version ever stored, on offer or not."""
        return await store.stored_decks(self._database)

    async def choose(self, text: str) -> Deck:
        """The deck on offer that an exact id, a name or a slug stands for."""
        if len(text) > 4 * NAME_CHARACTERS:
            raise _unknown()
        exact = _EXACT_ID.fullmatch(text)
        if is_built_in(text):
            return self._built_in
        # During an upgrade a host may pick from one node's list, and send the choice to another.
        if exact and is_built_in(exact[1]):
            return await self.exact(text)
        offered = await store.find_offer(self._database, slug(text), text if exact else None)
        if offered is None:
            raise _unknown()
        return await self.exact(offered)

    async def exact(self, deck_id: str) -> Deck:
        """Any version ever stored, on offer or not."""
        if deck_id == self.built_in:
            return self._built_in
        if not _EXACT_ID.fullmatch(deck_id):
            raise _unknown()
        return await self._decks.get(deck_id)

    async def picture(self, picture: str) -> bytes:
        """The WebP file with this hash."""
        if not _PICTURE_HASH.fullmatch(picture):
            raise _no_picture()
        return await self._pictures.get(picture)

    async def add(self, deck: Deck, read_picture: Callable[[str], bytes]) -> None:
        """Store a deck, and offer it in place of any earlier version."""
        checked_deck_name(deck.name)
        await self._store(deck, read_picture, offer=True)

    async def retire(self, text: str) -> Deck:
        """Stop offering a deck. Games that name it keep it."""
        deck = await self.choose(text)
        if is_built_in(deck.name):
            raise Refusal(Code.UNKNOWN_DECK, "The built-in deck cannot be retired.")
        await store.withdraw_offer(self._database, deck.id)
        return deck

    async def _store(self, deck: Deck, read: Callable[[str], bytes], *, offer: bool) -> None:
        hashes = {picture for card in deck.cards for picture in (card.image, card.thumbnail)}
        cards = msgspec.json.encode(deck.cards).decode()
        await store.insert_deck(self._database, _row(deck), cards, hashes, read, offer=offer)

    async def _load_deck(self, deck_id: str) -> Deck:
        stored = await store.read_deck(self._database, deck_id)
        if stored is None:
            raise _unknown()
        name, cards = stored
        return Deck(
            id=deck_id, name=name, cards=msgspec.json.decode(cards, type=tuple[DeckCard, ...])
        )

    async def _load_picture(self, picture: str) -> bytes:
        webp = await store.read_picture(self._database, picture)
        if webp is None:
            raise _no_picture()
        return webp


def checked_deck_name(typed: str) -> str:
    """A name for an imported deck, tidied. It must not pass for the built-in one, or for an id."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not name_key(name) or len(name) > NAME_CHARACTERS:
        raise Refusal(Code.BAD_TEXT, f"A deck's name needs 1 to {NAME_CHARACTERS} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal(Code.BAD_TEXT, "A deck's name must be UTF-8, with no control characters.")
    if is_built_in(name):
        raise Refusal(Code.NAME_TAKEN, "That is the built-in deck's name. Choose another.")
    if _EXACT_ID.fullmatch(slug(name)):
        raise Refusal(Code.BAD_TEXT, "That name looks like a deck's id. Choose another.")
    return name


def is_built_in(name: str) -> bool:
    return slug(name) == slug(built_in_deck().name)


def _row(deck: Deck) -> DeckRow:
    return DeckRow(deck.id, slug(deck.name), deck.name, len(deck.cards), deck.bots_see)


def _unknown() -> Refusal:
    return Refusal(Code.UNKNOWN_DECK, "No such deck is on offer.")


def _no_picture() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such picture.")
