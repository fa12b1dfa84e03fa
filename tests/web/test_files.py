"""The client's files as the server hands them out, and the catalogues of words."""

import json
import re
import shutil
from pathlib import Path
from urllib.parse import urljoin

import pytest
from aiohttp import web

from dixit_protocol.v1 import Code, Color, Ending, Outcome
from dixit_server.api.routes.pages import page_routes
from tests.wire import refusal

WEB = Path(__file__).parents[2] / "clients/web"


def catalogue(language):
    return json.loads((WEB / f"words/{language}.json").read_text(encoding="utf-8"))


async def files_of(client):
    page = await (await client.get("/")).text()
    return "/" + re.search(r'"(static/\w+/)', page)[1]


@pytest.mark.parametrize("language", ["en", "fr", "de", "es"])
def test_a_catalogue_has_words_for_everything(language):
    def blanks(words):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in words.items() if text}

    words = catalogue(language)
    assert blanks(words) == blanks(catalogue("en"))
    families = {"error": Code, "color": Color, "ending": Ending, "outcome": Outcome}
    needed = {f"{family}.{term.value}" for family, terms in families.items() for term in terms}
    assert needed - words.keys() == set()


@pytest.mark.parametrize("path", ["", "g/abc", "g/abc/"])
async def test_a_page_names_its_files_by_relative_and_lasting_addresses(server, path):
    page = await server.session.get(server.url + path)
    assert page.headers["Cache-Control"] == "no-cache"
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    addresses = re.findall(r'(?:href|src)="([^"]+)"', await page.text())
    assert any(address.endswith("core/dom.js") for address in addresses)
    for address in addresses:
        assert urljoin(f"http://proxy/sub/{path}", address).startswith("http://proxy/sub/static/")
        async with server.session.get(urljoin(server.url + path, address)) as file:
            assert (file.status, file.headers["Content-Encoding"]) == (200, "gzip")
            assert "immutable" in file.headers["Cache-Control"]


async def test_an_upgrade_changes_every_address_and_tools_are_never_served(
    aiohttp_client, tmp_path
):
    folder = shutil.copytree(WEB, tmp_path / "web", ignore=shutil.ignore_patterns("node_modules"))
    clients = []
    for _ in range(2):
        app = web.Application()
        app.add_routes(page_routes(folder))
        clients.append(await aiohttp_client(app))
        (folder / "styles/9-new.css").write_text("p { color: red }")
    old, new = [await files_of(client) for client in clients]
    assert old != new
    stale = await clients[1].get(old + "styles.css", headers={"Accept-Encoding": "gzip;q=0"})
    assert (stale.status, stale.headers["Cache-Control"]) == (200, "no-store")
    assert "Content-Encoding" not in stale.headers
    for name in ("package.json", "types.d.ts", ".npmrc", "core/..%2Fpackage.json", "index.html"):
        assert (await clients[1].get(new + name)).status == 404


async def test_every_module_is_served_and_all_of_them_are_small(aiohttp_client):
    app = web.Application()
    app.add_routes(page_routes())
    client = await aiohttp_client(app)
    modules = [*WEB.glob("*.js"), *WEB.glob("*/*.js")]
    names = ["styles.css", "words/fr.json", *(path.relative_to(WEB) for path in modules)]
    replies = [await client.get(f"{await files_of(client)}{name}") for name in names]
    assert {reply.status for reply in replies} == {200}
    assert sum(reply.content_length for reply in replies) < 100_000


async def test_qr_codes_are_drawn_only_for_a_games_page(server):
    link = "https://example.org/dixit/g/abcdefgh2345"
    drawn = await server.session.get(server.url + "static/qr.svg", params={"link": link})
    assert (drawn.content_type, "<path" in await drawn.text()) == ("image/svg+xml", True)
    for wrong in (
        "",
        "https://example.org/",
        link + "#seat=secret",
        "http://" + "a" * 999 + "/g/a",
    ):
        assert await refusal(server.get("static/qr.svg", link=wrong)) == "malformed"
