"""A JSON Schema for each wire type, left open wherever a later server may add something."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, get_args

import msgspec

from dixit_protocol import v1
from dixit_server.api.specs.examples import EXAMPLES

Json = dict[str, Any]

GROWTH = (
    "Within version 1 a server may add fields, events, frames, error codes and values of open "
    "strings such as `phase`; a client must ignore what it does not know. The server refuses "
    "unknown fields in a command or a body. An optional field that the server leaves out is null, "
    "false or empty."
)

UNIONS: dict[str, list[type[msgspec.Struct]]] = {
    "Command": list(get_args(v1.Command)),
    "Event": [event for event in get_args(v1.Event) if event is not v1.UnknownEvent],
    "ClientFrame": list(get_args(v1.ClientFrame)),
    "ServerFrame": list(get_args(v1.ServerFrame)),
}
_ABOUT = {
    "Command": "What a player may ask for.",
    "Event": "What happened, as one viewer may see it. A secret is absent for all but its owner.",
    "ClientFrame": "A WebSocket message from the client.",
    "ServerFrame": "A WebSocket message from the server.",
}
# The unions that a later server may add to, each with the schema that stands for an addition.
_FUTURES = {
    "Event": ("FutureEvent", "An event from a later server. Skip it, but still advance `seq`."),
    "ServerFrame": ("FutureFrame", "A frame from a later server. Skip it."),
}
_KNOWN_VALUES: dict[str, Iterable[str]] = {
    "color": v1.Color,
    "ending": v1.Ending,
    "outcome": v1.Outcome,
    "phase": v1.Phase,
    "standing": v1.Standing,
    "status": v1.Status,
}


def json_schema() -> Json:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"The Dixit protocol, version {v1.PROTOCOL}",
        "description": f"Every message is under `$defs`; the root accepts any frame. {GROWTH}",
        "anyOf": [{"$ref": "#/$defs/ClientFrame"}, {"$ref": "#/$defs/ServerFrame"}],
        "$defs": schemas("#/$defs/"),
    }


def schemas(home: str) -> dict[str, Json]:
    """Every schema by name, for a document that keeps them at the JSON pointer `home`."""
    exported = [getattr(v1, name) for name in v1.__all__]
    structs = [t for t in exported if isinstance(t, type) and issubclass(t, msgspec.Struct)]
    _, found = msgspec.json.schema_components(structs, ref_template=home + "{name}")
    del found["UnknownEvent"]
    for schema in found.values():
        schema["description"] = re.sub(r"(?<!\n)\n(?!\n)", " ", schema["description"])
        if not schema["required"]:
            del schema["required"]
        fields = schema["properties"]
        fields.update({name: _field(name, field, home) for name, field in fields.items()})
    for example in EXAMPLES:
        examples = found[type(example).__name__].setdefault("examples", [])
        examples.append(msgspec.json.decode(v1.encode(example)))
    for name in UNIONS:
        found |= _union(name, home)
    return dict(sorted(found.items()))


def used_by(document: object, available: dict[str, Json]) -> dict[str, Json]:
    """Those of the schemas that a document refers to, directly or through others."""
    used: dict[str, Json] = {}
    pending = [document]
    while pending:
        for name in _references(pending.pop()):
            if name in available and name not in used:
                used[name] = available[name]
                pending.append(used[name])
    return dict(sorted(used.items()))


def _references(node: object) -> Iterator[str]:
    if isinstance(node, dict) and "$ref" in node:
        yield node["$ref"].rpartition("/")[2]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _references(child)


def _field(name: str, field: Json, home: str) -> Json:
    # Some generators take a field with a default to be always present, and ours are left out.
    field.pop("default", None)
    if "discriminator" in field:
        tags = field["discriminator"]["mapping"].keys() - {v1.type_name(v1.UnknownEvent)}
        (union,) = [u for u, members in UNIONS.items() if tags == set(map(v1.type_name, members))]
        return {"$ref": home + union}
    if "enum" in field:
        return {"type": "string", **field}
    value, *others = field.get("anyOf", [field])
    if others == [{"type": "null"}] and "type" in value:
        field = value | {"type": [value["type"], "null"]}
    if name in _KNOWN_VALUES and "string" in field["type"]:
        known = ", ".join(f"`{value}`" for value in _KNOWN_VALUES[name])
        field["description"] = f"Known today: {known}. A later server may add others."
    return field


def _union(name: str, home: str) -> dict[str, Json]:
    members = [{"$ref": home + member.__name__} for member in UNIONS[name]]
    if name not in _FUTURES:
        return {name: {"title": name, "description": _ABOUT[name], "oneOf": members}}
    future, about = _FUTURES[name]
    # Without the `not`, a malformed known message would pass for a future one. Generators tend to
    # ignore `not`, so this is `anyOf` with the future last: under `oneOf` they would find two
    # matches, and under a discriminator they would refuse a new type.
    unknown = {"type": "string", "not": {"enum": [v1.type_name(m) for m in UNIONS[name]]}}
    return {
        name: {
            "title": name,
            "description": _ABOUT[name],
            "anyOf": [*members, {"$ref": home + future}],
        },
        future: {
            "title": future,
            "description": about,
            "type": "object",
            "properties": {"type": unknown},
            "required": ["type"],
            "additionalProperties": True,
        },
    }
