"""Holds messages and HTTP replies to the checked-in specs."""

import json
import re
from functools import cache
from pathlib import Path

import jsonschema_rs

SPECS = Path(__file__).parents[2] / "protocol" / "specs"
DOCUMENTS = ("openapi.json", "asyncapi.json", "schema.json")


def document(name):
    return json.loads((SPECS / name).read_bytes())


def schemas_in(spec):
    return spec.get("$defs") or spec["components"]["schemas"]


OPERATIONS = {
    (method.upper(), path): operation
    for path, methods in document("openapi.json")["paths"].items()
    for method, operation in methods.items()
}


@cache
def _validator(name, source, exact):
    spec = document(source)
    schemas = schemas_in(spec)
    if exact:
        for title, schema in schemas.items():
            if title.startswith("Future"):
                schemas[title] = False
            elif "properties" in schema:
                schema["additionalProperties"] = False
    home = "#/$defs/" if "$defs" in spec else "#/components/schemas/"
    kept = {key: spec[key] for key in ("$defs", "components") if key in spec}
    # AsyncAPI's schemas are of draft 7, and the others' of 2020-12.
    draft = "Draft7Validator" if source == "asyncapi.json" else "Draft202012Validator"
    return getattr(jsonschema_rs, draft)(kept | {"$ref": home + name})


def errors(name, message, *, source="schema.json", exact=True):
    """How a message fails its schema. An `exact` one holds nothing that the spec does not name."""
    return [error.message for error in _validator(name, source, exact).iter_errors(message)]


def route_of(method, path):
    for route in OPERATIONS:
        if route[0] == method and re.fullmatch(re.sub(r"{\w+}", "[^/]+", route[1]), path):
            return route
    raise AssertionError(f"{method} {path} is not in openapi.json")


def check_reply(route, status, headers, body):
    """Only a listed status and code will do: `4XX` is there for a later server's."""
    responses = OPERATIONS[route]["responses"]
    assert str(status) in responses, f"{route} does not list {status}: {body!r:.300}"
    described = responses[str(status)]
    assert all(name in headers for name in described.get("headers", ()))
    if "content" not in described:
        assert not body
        return
    media_type = headers["Content-Type"].partition(";")[0]
    assert media_type in described["content"], f"{route} does not give {media_type}"
    if reference := described["content"][media_type]["schema"].get("$ref"):
        name, message = reference.rpartition("/")[2], json.loads(body)
        assert errors(name, message, source="openapi.json") == []
        if name == "Problem":
            assert f"`{message['code']}`" in described["description"], f"{route}: {message}"
