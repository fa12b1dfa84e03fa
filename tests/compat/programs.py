"""The promises to scripts and programs: the command line, Python names and applied migrations."""

import hashlib

import click
import griffe

from dixit_server.store import migrate
from tests.compat.promises import ROOT

_POSITIONAL = (griffe.ParameterKind.positional_only, griffe.ParameterKind.positional_or_keyword)
_BY_NAME = (griffe.ParameterKind.keyword_only, griffe.ParameterKind.positional_or_keyword)


def command_line(command, name="dixit"):
    found = {name: {}}
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for param in command.params:
        info = param.to_info_dict()
        facts = {
            "within": name,
            "takes_a_value": not info.get("is_flag"),
            "accepts": info["type"].get("choices"),
            "least": info["type"].get("min"),
            "most": info["type"].get("max"),
        }
        if isinstance(info["default"], str | int | float):
            facts["default"] = info["default"]
        if param.nargs == -1 or param.multiple:
            facts["repeats"] = True
        if param in arguments:
            spellings = [f"argument {arguments.index(param) + 1}"]
        else:
            variables = [param.envvar] if isinstance(param.envvar, str) else param.envvar or []
            spellings = [*param.opts, *param.secondary_opts, *(f"${v}" for v in variables)]
        # A required flag may gain another spelling, so only its first is required.
        for spelling in spellings:
            required = param.required and spelling == spellings[0]
            found[f"{name} {spelling}"] = facts | {"required": required}
    for word, subcommand in getattr(command, "commands", {}).items():
        found |= command_line(subcommand, f"{name} {word}")
    return found


def python_names(
    packages=("dixit_protocol", "dixit_client"), paths=("protocol", "clients/python"), root=ROOT
):
    """What the packages and their modules with an `__all__` export, as griffe reads it."""
    loader = griffe.GriffeLoader(search_paths=[root / path for path in paths])
    loaded = [loader.load(package, try_relative_path=False) for package in packages]
    loader.resolve_aliases()
    exported = dict(pair for package in loaded for pair in _exports(package))
    public = {member.canonical_path for member in exported.values()}
    found = {}
    for name, member in exported.items():
        found |= _member(
            name, member, lambda path: path.startswith(packages) and path not in public
        )
    return found


def _exports(module):
    for name, member in module.members.items():
        if member.is_module:
            if not member.is_alias and not name.startswith("_") and member.exports:
                yield from _exports(member)
        elif member.is_public:
            yield f"{module.path}.{name}", member


def _member(name, member, is_internal, within=None):
    found = {name: {"within": within, "kind": member.kind.value}}
    if member.is_function:
        found[name]["async"] = "async" in member.labels
        found |= _parameters(name, member)
    elif member.is_class:
        bases = [base.canonical_path for base in member.mro() if not is_internal(base.path)]
        bases += [str(base) for base in member.bases if "." not in base.canonical_path]
        found |= {f"{name} as a {base.rpartition('.')[2]}": {"within": name} for base in bases}
        for part, inner in member.all_members.items():
            if inner.is_public and not _is_machinery(inner, is_internal):
                found |= _member(f"{name}.{part}", inner, is_internal, name)
    return found


def _is_machinery(member, is_internal):
    """Nobody outside can call a constructor that takes an internal type, or needs these."""
    if member.name == "__init__":
        annotations = [p.annotation for p in member.parameters if p.annotation is not None]
        parts = [part for found in annotations for part in found.iterate(flat=True)]
        names = [part.canonical_path for part in parts if isinstance(part, griffe.ExprName)]
        return any(is_internal(name) and "._" in name for name in names)
    return member.name in ("__new__", "__repr__", "__slots__", "__post_init__")


def _parameters(name, function):
    found = {}
    given = [
        parameter for parameter in function.parameters if parameter.name not in ("self", "cls")
    ]
    for position, parameter in enumerate(given):
        facts, label = {"within": name, "required": parameter.required}, parameter.name
        if parameter.kind in _POSITIONAL:
            facts["position"] = position
        if parameter.kind in _BY_NAME:
            facts["by_name"] = True
        elif parameter.kind is griffe.ParameterKind.var_keyword:
            label = "**"
        else:
            label = position if parameter.kind in _POSITIONAL else "*"
        if not parameter.required:
            facts["default"] = str(parameter.default)
        found[f"{name}({label})"] = facts
    return found


def migrations():
    """A database that has applied a script would never see an edit to it."""
    return {
        f"migration {number}": {"sha256": hashlib.sha256(sql.encode()).hexdigest()}
        for number, sql in migrate.migrations()
    }
