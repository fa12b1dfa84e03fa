"""The promises of the wire: messages, codes, limits and routes."""

import re
from enum import Enum
from typing import get_args

import msgspec
from msgspec import inspect as types

from dixit_protocol import v1
from dixit_server.api.options import FRAME_BYTES
from dixit_server.rules import bounds
from dixit_server.rules.settings import default_settings
from dixit_server.rules.variants import VARIANTS
from dixit_server.rules.wire import public

_REQUESTS = (v1.CreateGame, v1.JoinGame, v1.CommandRequest, v1.ClientFrame)
_BOUNDS = {
    "least": {"ge": 0, "gt": 1, "min_length": 0, "minimum": 0, "minLength": 0},
    "most": {"le": 0, "lt": -1, "max_length": 0, "maximum": 0, "maxLength": 0},
}
_PAGES = ("/", "/g/{}")


def wire():
    exported = [getattr(v1, name) for name in v1.__all__]
    classes = [found for found in exported if isinstance(found, type)]
    requests = messages("request", _REQUESTS)
    replies = [
        kind
        for kind in classes
        if issubclass(kind, msgspec.Struct) and f"request {kind.__name__}" not in requests
    ]
    sizes = {name: size for name, size in vars(bounds).items() if name.isupper()}
    settings = msgspec.to_builtins(public(default_settings(deck=""), v1.Settings))
    rulesets = {name: public(variant.rules, v1.Ruleset) for name, variant in VARIANTS.items()}
    return {
        **requests,
        **messages("reply", replies),
        **{f"server frame {v1.type_name(frame)}": {} for frame in get_args(v1.ServerFrame)},
        **{f"code {c.value}": {"status": c.status, "retryable": c.retryable} for c in v1.Code},
        **{f"{e.__name__} {v.value}": {} for e in classes if _is_a_list_of_words(e) for v in e},
        **{f"limit {name.lower()}": {"most": size} for name, size in sizes.items()},
        "limit frame_bytes": {"most": FRAME_BYTES},
        **{f"ruleset {name}": msgspec.to_builtins(rules) for name, rules in rulesets.items()},
        **{f"setting {name}": {"default": value} for name, value in settings.items()},
    }


def _is_a_list_of_words(kind):
    return issubclass(kind, Enum) and kind is not v1.Code


def messages(side, roots):
    """The structs reachable from `roots`, as a client sends them or as it receives them."""
    found = {}

    def describe(subject, info, facts):
        options = [_bare(option) for option in getattr(_bare(info), "types", [info])]
        # A reply may gain a tagged member, which clients skip, so each is a subject of its own.
        names = [_name(option) for option in options]
        found[subject] = facts | {"accepts" if side == "request" else "gives": sorted(set(names))}
        for option in options:
            if side == "request":
                found[subject] |= _limits(lambda key, option=option: getattr(option, key, None))
            if isinstance(option, types.StructType):
                struct(option)
                if option.tag is not None:
                    found[f"{subject} <{option.tag}>"] = {"within": subject}
            elif item := getattr(option, "item_type", None) or getattr(option, "value_type", None):
                describe(f"{subject}[]", item, {"within": subject})

    def struct(info):
        name = f"{side} {info.cls.__name__}"
        if name in found:
            return
        found[name] = {"tag": info.tag, "tag_field": info.tag_field}
        if side == "request":
            found[name]["strict"] = info.forbid_unknown_fields
        for field in info.fields:
            facts = {"within": name, "required" if side == "request" else "always": field.required}
            # What a client means by leaving a field out, or must assume when the server does.
            omissible = side == "request" or info.cls.__struct_config__.omit_defaults
            if omissible and field.default not in (msgspec.NODEFAULT, msgspec.UNSET):
                facts["default"] = msgspec.to_builtins(field.default)
            describe(f"{name}.{field.encode_name}", field.type, facts)

    for root in roots:
        if get_args(root):
            describe(f"{side} frame", types.type_info(root), {})
        else:
            struct(types.type_info(root))
    return found


def _bare(info):
    return info.type if isinstance(info, types.Metadata) else info


def _name(info):
    match info:
        case types.StructType():
            return info.cls.__name__ if info.tag is None else "tagged"
        case types.CollectionType():
            return "list"
        case _:
            return type(info).__name__.removesuffix("Type").lower()


def _limits(read):
    found = {
        fact: read(key) + shift
        for fact, keys in _BOUNDS.items()
        for key, shift in keys.items()
        if read(key) is not None
    }
    return found | ({"pattern": read("pattern")} if read("pattern") else {})


def routes(router, openapi):
    """What the router really serves, with what the specification says that each route takes."""
    served = {(route.method, _blanked(route.resource.canonical)) for route in router.routes()}
    found = {f"GET {page}": {} for page in _PAGES if ("GET", page) in served}
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            if (method.upper(), _blanked(path)) in served:
                found |= _operation(f"{method.upper()} {_blanked(path)}", operation)
    return found


def _blanked(path):
    return re.sub(r"\{\w+\}", "{}", path)


def _operation(route, operation):
    security = operation.get("security") or [{}]
    found = {route: {}, f"{route} token": {"within": route, "required": {} not in security}}
    for parameter in operation.get("parameters", ()):
        if parameter["in"] != "path":
            schema = parameter["schema"]
            found[f"{route} {parameter['in']} {parameter['name']}"] = {
                "within": route,
                "required": parameter.get("required", False),
                "type": schema.get("type"),
                "accepts": schema.get("enum"),
                **_limits(schema.get),
            }
    if body := operation.get("requestBody"):
        found[f"{route} takes"] = {"within": route, "required": body.get("required", False)}
        found |= _contents(f"{route} takes", body)
    for status, response in operation["responses"].items():
        if status[0] in "123":
            found[f"{route} {status}"] = {"within": route}
            found |= _contents(f"{route} {status}", response)
    return found


def _contents(subject, body):
    return {
        f"{subject} {media_type}": {
            "within": subject,
            "message": content.get("schema", {}).get("$ref", "").rpartition("/")[2],
        }
        for media_type, content in body.get("content", {}).items()
    }
