"""Finds the server and the game in whatever link a user has."""

import re
from urllib.parse import quote

from yarl import URL

from dixit_client._errors import BadUrl, Refused
from dixit_protocol.v1 import Code

_GAME = re.compile(r"(.*?)/(?:g/(\w+)|v1/games/(\w+)(?:/\w+)?)/*", re.ASCII)


def web_url(text: str) -> URL:
    # The text is never quoted in an error: a personal link has a token in its fragment.
    try:
        url = URL(text.strip())
        usable = url.scheme in ("http", "https", "ws", "wss") and bool(url.host)
    except ValueError:
        usable = False
    if not usable:
        raise BadUrl("Give a whole address, such as http://127.0.0.1:8000/.")
    if url.user is not None or url.password is not None:
        raise BadUrl("Give the address without a user name or password.")
    return url.with_scheme(url.scheme.replace("ws", "http")).with_fragment(None)


def split_link(text: str) -> tuple[URL, str | None]:
    """The server's root, ending in a slash, and the game that the link names if it names one."""
    url = web_url(text)
    if found := _GAME.fullmatch(url.raw_path):
        root, game = found[1], found[2] or found[3]
    else:
        root, game = re.sub(r"(/v1(/games|/info)?)?/*$", "", url.raw_path), None
    return url.with_path(root + "/", encoded=True), game


def game_path(game: str) -> str:
    """The route of a game, given its id or a link to it."""
    found = split_link(game)[1] if "/" in game else game.strip()
    if found is None:
        raise BadUrl("That link names no game. A game's link ends in /g/ and its code.")
    if not re.fullmatch(r"\w+", found, re.ASCII):
        raise Refused(Code.GAME_NOT_FOUND, "There is no such game. Check the link or the code.")
    return f"v1/games/{found}"


def segment(name: str) -> str:
    """A name as one step of a path, whatever it holds."""
    return quote(name, safe="", errors="replace").replace(".", "%2E")
