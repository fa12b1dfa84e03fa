"""Each check of a promise fails on a break, and passes on an addition."""

import copy
from typing import Annotated

import click
import msgspec
import pytest
from aiohttp import web
from msgspec import Meta, Struct

from dixit_protocol import v1
from dixit_server.api.specs.documents import ENDPOINTS
from dixit_server.api.specs.openapi import openapi
from dixit_server.rules import bounds
from dixit_server.store import migrate
from tests.compat import programs, wire
from tests.compat.promises import breaks

Short = Annotated[str, Meta(max_length=5)]
Long = Annotated[str, Meta(max_length=50)]


class Ping(Struct, tag="ping"):
    pass


class Pong(Struct, tag="pong"):
    pass


def must_find(found, words):
    """`words` is None where nothing may be found."""
    assert (found == []) if words is None else any(words in line for line in found), found


def message_breaks(side, old, new, **options):
    before = wire.messages(side, [msgspec.defstruct("M", old, omit_defaults=True)])
    after = wire.messages(side, [msgspec.defstruct("M", new, omit_defaults=True, **options)])
    return breaks(before, after)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ([("a", int)], [], "request M.a is gone"),
        ([], [("a", int)], "new and required"),
        ([("a", int, 1)], [("a", int)], "`required`"),
        ([("a", int, 1)], [("a", int, 2)], "`default`"),
        ([("a", int | None)], [("a", int)], "`accepts`"),
        ([("a", str)], [("a", Long)], "`most`"),
        ([("a", list[Long])], [("a", list[Short])], "M.a[] has changed its `most`"),
        ([("a", int | None)], [("a", Annotated[int, Meta(gt=0)] | None)], "`least`"),
        ([("a", str)], [("a", Annotated[str, Meta(pattern="x")])], "`pattern`"),
        ([("a", Ping | Pong)], [("a", Ping)], "<pong> is gone"),
        ([], [("a", int, 1)], None),
        ([("a", int)], [("a", int | None, None)], None),
        ([("a", Short)], [("a", Long)], None),
        ([("a", Ping)], [("a", Ping | Pong)], None),
    ],
)
def test_requests(old, new, words):
    must_find(message_breaks("request", old, new), words)


def test_a_request_may_not_start_refusing_unknown_fields():
    must_find(message_breaks("request", [], [], forbid_unknown_fields=True), "`strict`")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ([("a", int, 0)], [], "reply M.a is gone"),
        ([("a", int)], [("a", int, 0)], "`always`"),
        ([("a", int)], [("a", int | None)], "`gives`"),
        ([("a", list[int])], [("a", list[str])], "M.a[] has changed its `gives`"),
        ([("a", bool, False)], [("a", bool, True)], "`default`"),
        ([("a", Ping | Pong)], [("a", Ping)], "<pong> is gone"),
        ([], [("a", int)], None),
        ([("a", int | None)], [("a", int)], None),
        ([("a", Ping)], [("a", Ping | Pong)], None),
    ],
)
def test_replies(old, new, words):
    must_find(message_breaks("reply", old, new), words)


def test_codes_and_limits(monkeypatch):
    old = wire.wire() | {"code retired": {}, "Close 4499": {}}
    monkeypatch.setattr(v1.Code.OWN_CARD, "status", 400)
    monkeypatch.setattr(bounds, "NAME_CHARACTERS", 1)
    monkeypatch.setattr(bounds, "CLUE_CHARACTERS", 10**6)
    assert [line.split()[1] for line in breaks(old, wire.wire())] == [
        "own_card",
        "name_characters",
        "retired",
        "4499",
    ]


EVENTS = "/v1/games/{game}/events"


def served(spec, without=None):
    router = web.UrlDispatcher()
    for path in spec["paths"].keys() - {without}:
        for method in spec["paths"][path]:
            router.add_route(method.upper(), path, web.Application().shutdown)
    return wire.routes(router, spec)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda route: route["parameters"].pop(1), "query after is gone"),
        (lambda route: route["parameters"][1].update(required=True), "`required`"),
        (lambda route: route["parameters"][1]["schema"].update(maximum=9), "`most`"),
        (lambda route: route["security"].remove({}), "token has changed its `required`"),
        (lambda route: route["responses"].pop("200"), "200 is gone"),
        (
            lambda route: route["parameters"].append({"name": "x", "in": "query", "schema": {}}),
            None,
        ),
    ],
)
def test_routes(change, words):
    spec = copy.deepcopy(openapi(ENDPOINTS))
    change(spec["paths"][EVENTS]["get"])
    must_find(breaks(served(openapi(ENDPOINTS)), served(spec)), words)


def test_a_route_that_is_documented_but_not_served_is_gone():
    whole, less = served(openapi(ENDPOINTS)), served(openapi(ENDPOINTS), without=EVENTS)
    assert breaks(whole, less) == ["GET /v1/games/{}/events is gone"]
    assert breaks(less, whole) == []


def level(*flags, **changes):
    usual = {"envvar": "LEVEL", "type": click.Choice("ab"), "default": "a"}
    return click.Option(flags or ["--level", "-l"], **usual | changes)


@pytest.mark.parametrize(
    ("params", "words"),
    [
        (None, "dixit serve is gone"),
        ([], "--level is gone"),
        ([level("--level")], "-l is gone"),
        ([level(envvar="OTHER")], "$LEVEL is gone"),
        ([level(type=click.Choice("a"))], "`accepts`"),
        ([level(default="b")], "`default`"),
        ([level(), click.Argument(["file"])], "argument 1 is new and required"),
        ([level(type=click.Choice("abc")), click.Option(["--more"])], None),
    ],
)
def test_the_command_line(params, words):
    def promises(params):
        commands = [] if params is None else [click.Command("serve", params=params)]
        return programs.command_line(click.Group(commands=commands))

    must_find(breaks(promises([level()]), promises(params)), words)


INNER = """
class Refused(ValueError): ...
class Game:
    seat: str
    async def vote(self, card, wait=1): ...
    def _secret(self): ...
"""
OUTER = "from pack._inner import Game, Refused\n__all__ = ['Game', 'Refused']\n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("'Game', ", "", "pack.Game is gone"),
        ("seat: str", "", "pack.Game.seat is gone"),
        ("(ValueError)", "(Exception)", "as a ValueError is gone"),
        ("async def", "def", "`async`"),
        ("card,", "cards,", "vote(card) is gone"),
        ("wait=1", "wait", "`required`"),
        ("wait=1", "*, wait=1", "`position`"),
        ("wait=1", "wait=1, *, round", "new and required"),
        ("wait=1", "wait=1, round=None", None),
        ("_secret", "chat", None),
    ],
)
def test_python_names(tmp_path, old, new, words):
    def promises(folder, old="", new=""):
        package = tmp_path / folder / "pack"
        package.mkdir(parents=True)
        (package / "__init__.py").write_text(OUTER.replace(old, new))
        (package / "_inner.py").write_text(INNER.replace(old, new))
        return programs.python_names(("pack",), [folder], tmp_path)

    must_find(breaks(promises("old"), promises("new", old, new)), words)


def test_migrations(monkeypatch):
    old, ((number, sql), *rest) = programs.migrations(), migrate.migrations()
    for scripts, words in [
        ([(number, f"{sql}-- tidied\n"), *rest], "migration 1 has changed"),
        (rest, "migration 1 is gone"),
        ([(number, sql), *rest, (999, "SELECT 1")], None),
    ]:
        monkeypatch.setattr(migrate, "migrations", lambda scripts=scripts: scripts)
        must_find(breaks(old, programs.migrations()), words)
