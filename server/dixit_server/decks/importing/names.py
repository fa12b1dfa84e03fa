"""Which picture someone means by the file name that they typed."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

# Spreadsheets curl apostrophes and lengthen dashes as they are typed.
_RETYPED = str.maketrans("\\‘’–—", "/''--")


class Names:
    """Finds pictures whatever the case or slashes, with or without folders and extension."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_leaf: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for name in dict.fromkeys(names):
            *folders, leaf = _parts(name)
            for spelling in {leaf, posixpath.splitext(leaf)[0]}:
                self._by_leaf[spelling].append((folders, name))

    def matching(self, typed: str, beside: str = "") -> list[str]:
        """The best matches. A path is first taken to start at the file `beside`."""
        *folders, leaf = _parts(typed)
        # One path must end with the other: either may start higher up.
        found = [
            (place, name)
            for place, name in self._by_leaf.get(leaf, ())
            if all(a == b for a, b in zip(reversed(place), reversed(folders), strict=False))
        ]
        here = _parts(beside)[:-1] + folders

        def closeness(place: list[str], name: str) -> tuple[bool, int, bool]:
            return place == here, min(len(place), len(folders)), name.endswith(typed)

        best = max((closeness(*match) for match in found), default=None)
        return [name for place, name in found if closeness(place, name) == best]


def _parts(path: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", path).casefold().translate(_RETYPED)
    parts = (" ".join(part.split()) for part in folded.split("/"))
    return [part for part in parts if part not in ("", ".", "..")] or [""]
