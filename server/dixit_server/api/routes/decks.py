"""The routes for decks and their pictures."""

from aiohttp import web

from dixit_protocol.v1 import Code, bodies
from dixit_protocol.v1.codec import encode
from dixit_server.api.node import NODE
from dixit_server.api.parameters import (
    IF_NONE_MATCH,
    parameter,
)
from dixit_server.api.reading import accepts_gzip
from dixit_server.api.route import BYTES, UNCHANGED, Route
from dixit_server.api.specs import examples
from dixit_server.decks.catalog import Catalog
from dixit_server.decks.deck import Deck
from dixit_server.rules.refusal import Refusal

_FOR_EVER = "public, max-age=31536000, immutable"
_ASK_AGAIN = "no-cache"
_DECK = parameter(
    "path", "deck", "The id of any version of a deck, or a deck's name.", example=examples.DECK
)
_PICTURE = parameter("path", "picture", "As in a card's `image` or `thumbnail`.")


@Route(
    "GET /v1/decks",
    id="listDecks",
    tag="decks",
    counts_as="request",
    replies={200: ("The decks, the built-in one first.", bodies.DeckList)},
    refusals="unavailable",
)
async def list_decks(request: web.Request) -> web.Response:
    """List the decks on offer."""
    decks = tuple(
        bodies.DeckSummary(id=row.id, name=row.name, size=row.size, bots_see=row.bots_see)
        for row in await _catalog(request).offers()
    )
    return web.Response(
        body=encode(bodies.DeckList(decks=decks)),
        content_type="application/json",
        headers={"Cache-Control": _ASK_AGAIN},
    )


@Route(
    "GET /v1/decks/{deck}",
    id="getDeck",
    tag="decks",
    counts_as="request",
    parameters=(_DECK, IF_NONE_MATCH),
    replies={200: ("The deck.", bodies.Deck), 304: UNCHANGED},
    refusals="unavailable not_found",
)
async def get_deck(request: web.Request) -> web.Response:
    """Get a deck's cards."""
    asked = request.match_info["deck"]
    deck = await _find(_catalog(request), asked)
    caching = _FOR_EVER if asked == deck.id else _ASK_AGAIN
    reply = _tagged(request, encode(_on_the_wire(deck)), "application/json", deck.id, caching)
    # No picture can load before this has. The tag is weak, as it covers both encodings.
    reply.headers.update({"ETag": f'W/"{deck.id}"', "Vary": "Accept-Encoding"})
    if reply.body and accepts_gzip(request):
        reply.enable_compression(web.ContentCoding.gzip)
    return reply


@Route(
    "GET /v1/pictures/{picture}.webp",
    id="getPicture",
    tag="decks",
    counts_as="nothing",
    parameters=(_PICTURE, IF_NONE_MATCH),
    replies={200: ("The picture. It never changes.", {"image/webp": BYTES}), 304: UNCHANGED},
    refusals="unavailable not_found",
)
async def get_picture(request: web.Request) -> web.Response:
    """Get a card's picture."""
    picture = request.match_info["picture"]
    return _tagged(
        request, await _catalog(request).picture(picture), "image/webp", picture, _FOR_EVER
    )


def _catalog(request: web.Request) -> Catalog:
    return request.app[NODE].registry.services.catalog


async def _find(catalog: Catalog, text: str) -> Deck:
    for look_up in (catalog.exact, catalog.choose):
        try:
            return await look_up(text)
        except Refusal as refusal:
            if refusal.code != Code.UNKNOWN_DECK:
                raise
    raise Refusal(Code.NOT_FOUND, "There is no such deck.")


def _on_the_wire(deck: Deck) -> bodies.Deck:
    cards = tuple(
        bodies.Card(
            id=card.id,
            image=f"../pictures/{card.image}.webp",
            thumbnail=f"../pictures/{card.thumbnail}.webp",
            description=card.description,
        )
        for card in deck.cards
    )
    return bodies.Deck(id=deck.id, name=deck.name, bots_see=deck.bots_see, cards=cards)


def _tagged(request: web.Request, body: bytes, kind: str, tag: str, caching: str) -> web.Response:
    headers = {"ETag": f'"{tag}"', "Cache-Control": caching}
    if any(held.value in (tag, "*") for held in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    return web.Response(body=body, content_type=kind, headers=headers)
