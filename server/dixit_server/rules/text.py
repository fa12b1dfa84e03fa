"""What people may type: anything that can be shown, in any script."""

import re
import unicodedata

from dixit_protocol.v1 import Code
from dixit_server.rules import bounds
from dixit_server.rules.refusal import Refusal

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_BREAK = re.compile(r"[\t\n\r\u2028\u2029]")
# Letters and symbols by category, but drawn as nothing: the Hangul fillers and blank Braille.
_BLANK = frozenset("\u115f\u1160\u3164\uffa0\u2800")


def checked_name(typed: str) -> str:
    name = _checked(typed, "A name", bounds.NAME_CHARACTERS)
    if _BREAK.search(name):
        raise Refusal(Code.BAD_TEXT, "A name must fit on one line.")
    return name


def checked_clue(typed: str, *, optional: bool) -> str:
    if optional and not typed.strip():
        return ""
    return _checked(typed, "A clue", bounds.CLUE_CHARACTERS)


def checked_chat(typed: str) -> str:
    return _checked(typed, "A message", bounds.CHAT_CHARACTERS)


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing or invisible characters."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(c for c in folded if c.isspace() or _visible(c)).split())


def _checked(typed: str, what: str, longest: int) -> str:
    text = typed.strip()
    if len(text) > longest:
        raise Refusal(Code.BAD_TEXT, f"{what} may have {longest} characters, not {len(text)}.")
    if _CONTROL.search(text):
        raise Refusal(Code.BAD_TEXT, f"{what} cannot hold control characters.")
    if not any(map(_visible, text)):
        raise Refusal(Code.BAD_TEXT, f"{what} needs at least one visible character.")
    return text


def _visible(character: str) -> bool:
    if character.isspace() or character in _BLANK or "\ufe00" <= character <= "\ufe0f":
        return False
    return unicodedata.category(character) != "Cf"
