"""Decks and their pictures in Postgres."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from dixit_server.store.database import Database

# Long enough to send the largest deck over a slow link.
_STORING_SECONDS = 900


class DeckRow(Struct, frozen=True):
    """What is known of a version without reading its cards."""

    id: str
    slug: str
    name: str
    size: int
    bots_see: bool


async def insert_deck(
    database: Database,
    row: DeckRow,
    cards: str,
    hashes: Iterable[str],
    read_picture: Callable[[str], bytes],
    *,
    offer: bool,
) -> None:
    """Store a version with its pictures, and perhaps offer it: all of that, or none of it."""
    async with database.connection(patience=_STORING_SECONDS) as connection:
        missing = await connection.fetch(
            "SELECT unnest($1::text[]) AS hash"
            " EXCEPT SELECT hash FROM pictures WHERE hash = ANY($1) ORDER BY hash",
            list(hashes),
        )
        async with connection.transaction():
            # In hash order, so that two writers who share pictures cannot deadlock.
            for (picture,) in missing:
                await connection.execute(
                    "INSERT INTO pictures VALUES ($1, $2) ON CONFLICT DO NOTHING",
                    picture,
                    read_picture(picture),
                )
            await connection.execute(
                "INSERT INTO decks (id, slug, name, size, bots_see, cards)"
                " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
                *(row.id, row.slug, row.name, row.size, row.bots_see, cards),
            )
            if offer:
                await connection.execute(
                    "INSERT INTO deck_offers VALUES ($1, $2)"
                    " ON CONFLICT (slug) DO UPDATE SET deck_id = excluded.deck_id",
                    row.slug,
                    row.id,
                )


async def has_deck(database: Database, deck_id: str) -> bool:
    return bool(await database.value("SELECT true FROM decks WHERE id = $1", deck_id))


async def read_deck(database: Database, deck_id: str) -> tuple[str, str] | None:
    """A version's name, and its cards as JSON."""
    rows = await database.fetch("SELECT name, cards FROM decks WHERE id = $1", deck_id)
    return (rows[0]["name"], rows[0]["cards"]) if rows else None


async def read_picture(database: Database, picture: str) -> bytes | None:
    webp: bytes | None = await database.value("SELECT webp FROM pictures WHERE hash = $1", picture)
    return webp


async def offered_decks(database: Database) -> list[DeckRow]:
    rows = await database.fetch(
        "SELECT id, decks.slug, name, size, bots_see FROM deck_offers JOIN decks ON id = deck_id"
        " ORDER BY decks.slug"
    )
    return [DeckRow(*row) for row in rows]


async def stored_decks(database: Database) -> list[DeckRow]:
    """Every version, on offer or not; each deck's newest first."""
    rows = await database.fetch(
        "SELECT id, slug, name, size, bots_see FROM decks ORDER BY slug, stored_at DESC"
    )
    return [DeckRow(*row) for row in rows]


async def find_offer(database: Database, slug: str, deck_id: str | None) -> str | None:
    """The id on offer that is `deck_id`, or failing that the one under `slug`."""
    found: str | None = await database.value(
        "SELECT deck_id FROM deck_offers WHERE slug = $1 OR deck_id = $2"
        " ORDER BY slug = $1 LIMIT 1",
        slug,
        deck_id,
    )
    return found


async def withdraw_offer(database: Database, deck_id: str) -> None:
    await database.value("DELETE FROM deck_offers WHERE deck_id = $1", deck_id)
