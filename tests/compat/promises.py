"""What a release promised, as subjects with facts, and the ways in which later code breaks that.

A fact must stay as it was, except for those that may move in the harmless direction:

    accepts, least, most, required, strict   what a caller may send; may only widen
    gives, always                            what a caller gets back; may only narrow
    within                                   the subject that this one is a part of
"""

import json
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASES = Path(__file__).with_name("releases")


def this_version():
    return tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def releases():
    return sorted(path for path in RELEASES.iterdir() if not path.name.startswith("."))


def save(promises, path):
    """One subject a line, so that two releases can be compared with diff."""
    lines = (f"{json.dumps(name)}: {json.dumps(promises[name])}" for name in sorted(promises))
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def breaks(old, new):
    """A sentence for each promise in `old` that `new` does not keep."""
    (old, new), found = json.loads(json.dumps([old, new])), []
    for subject, facts in old.items():
        if subject in new:
            found += [f"{subject} {fault}" for fault in _changes(facts, new[subject])]
        elif facts.get("within") not in old or facts["within"] in new:
            found.append(f"{subject} is gone")
    for subject, facts in new.items():
        if subject not in old and facts.get("required") and facts.get("within") in old:
            found.append(f"{subject} is new and required")
    return found


def _changes(old, new):
    for fact in sorted(old.keys() | new.keys()):
        was, now = old.get(fact), new.get(fact)
        if not _kept(fact, was, now) and (fact in old or fact in _LIMITING):
            yield f"has changed its `{fact}` from {json.dumps(was)} to {json.dumps(now)}"


# Facts that break a promise merely by appearing.
_LIMITING = {"accepts", "least", "most", "pattern", "required", "strict"}


def _kept(fact, was, now):
    match fact:
        case "accepts":
            return now is None or (was is not None and set(was) <= set(now))
        case "least":
            return now is None or (was is not None and now <= was)
        case "most":
            return now is None or (was is not None and now >= was)
        case "pattern":
            return now in (None, was)
        case "required" | "strict":
            return was or not now
        case "gives":
            return set(now or ["anything"]) <= set(was or [])
        case "always":
            return now or not was
        case _:
            return was == now
