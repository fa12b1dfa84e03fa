"""Strategies for frames that are nearly right: the specs' examples, damaged."""

import json

from hypothesis import strategies as st

from dixit_server.api.specs.schemas import UNIONS
from tests.specs.contract import document, schemas_in

_SCHEMAS = schemas_in(document("schema.json"))

_AWKWARD = (
    *("", " ", "\x00", "\ud83d", "\u202e", "x" * 129, "é" * 501, "x" * 40_000, "p1", "p2", "red"),
    *(-1, 0, 1, 2**31, 2**63, -(2**63) - 1, 10**400, 1.0, 1e308, float("nan"), True, None),
)
_SCRAPS = (b"\xff", b"\x00", b"\xef\xbb\xbf", b"[" * 20_000, b'{"a":' * 5000, b"9" * 5000, b"\\u")

values = st.recursive(
    st.sampled_from(_AWKWARD) | st.text(st.characters(), max_size=20) | st.integers(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


def examples_of(*names):
    return st.sampled_from([example for name in names for example in _SCHEMAS[name]["examples"]])


def members_of(union):
    return examples_of(*[member.__name__ for member in UNIONS[union]])


def _damaged(draw, message):
    if not (isinstance(message, dict | list) and message) or draw(st.integers(0, 9)) == 5:
        return draw(values)
    if isinstance(message, list):
        at = draw(st.integers(0, len(message) - 1))
        return [*message[:at], _damaged(draw, message[at]), *message[at + draw(st.booleans()) :]]
    key = draw(st.sampled_from(list(reversed(message))))
    match draw(st.sampled_from(("change", "change", "change", "drop", "add"))):
        case "change":
            return message | {key: _damaged(draw, message[key])}
        case "drop":
            return {k: v for k, v in message.items() if k != key}
    return message | {draw(st.text(max_size=5)): draw(values)}


@st.composite
def mangled(draw, message):
    """A message's bytes: whole, or with its values damaged, or its syntax."""
    for _ in range(draw(st.sampled_from((0, 1, 0, 1, 2)))):
        message = _damaged(draw, message)
    data = json.dumps(message, ensure_ascii=draw(st.booleans())).encode(errors="surrogatepass")
    if draw(st.integers(0, 4)) == 2:
        # What is drawn must not depend on the length, which varies with the game's cards.
        start, end = sorted(draw(st.integers(0, 255)) * len(data) // 255 for _ in range(2))
        data = data[:start] + draw(st.sampled_from(_SCRAPS) | st.binary(max_size=8)) + data[end:]
    return data
