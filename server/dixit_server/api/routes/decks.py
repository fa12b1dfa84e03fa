"""The routes for decks and their pictures."""

from aiohttp import web

from dixit_protocol.v1 import Code, bodies
from dixit_protocol.v1.codec import encode
from dixit_server.api.reading import accepts_gzip
from dixit_server.decks.catalog import Catalog
from dixit_server.decks.deck import Deck
from dixit_server.rules.refusal import Refusal

_FOR_EVER = "public, max-age=31536000, immutable"
_ASK_AGAIN = "no-cache"


def deck_routes(catalog: Catalog) -> list[web.RouteDef]:
    async def list_decks(_request: web.Request) -> web.Response:
        decks = tuple(
            bodies.DeckSummary(id=row.id, name=row.name, size=row.size, bots_see=row.bots_see)
            for row in await catalog.offers()
        )
        return web.Response(
            body=encode(bodies.DeckList(decks=decks)),
            content_type="application/json",
            headers={"Cache-Control": _ASK_AGAIN},
        )

    async def get_deck(request: web.Request) -> web.Response:
        asked = request.match_info["deck"]
        deck = await _find(catalog, asked)
        caching = _FOR_EVER if asked == deck.id else _ASK_AGAIN
        reply = _tagged(request, encode(_on_the_wire(deck)), "application/json", deck.id, caching)
        # No picture can load before this has. The tag is weak, as it covers both encodings.
        reply.headers.update({"ETag": f'W/"{deck.id}"', "Vary": "Accept-Encoding"})
        if reply.body and accepts_gzip(request):
            reply.enable_compression(web.ContentCoding.gzip)
        return reply

    async def get_picture(request: web.Request) -> web.Response:
        picture = request.match_info["picture"]
        return _tagged(request, await catalog.picture(picture), "image/webp", picture, _FOR_EVER)

    return [
        web.get("/v1/decks", list_decks),
        web.get("/v1/decks/{deck}", get_deck),
        web.get("/v1/pictures/{picture}.webp", get_picture),
    ]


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
