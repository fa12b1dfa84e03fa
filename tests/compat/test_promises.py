"""Whatever an earlier release offered to programs is still there, and no narrower."""

import json

import pytest

from tests.compat import make
from tests.compat.promises import RELEASES, breaks, releases, this_version
from tests.compat.surfaces import surfaces

ADVICE = "See docs/compatibility.md."


@pytest.mark.parametrize("release", releases(), ids=lambda path: path.name)
async def test_nothing_public_is_removed_or_narrowed(release, database):
    broken = []
    for name, promises in (await surfaces(database)).items():
        old = json.loads((release / name).read_text())
        assert old, name
        broken += breaks(old, promises)
    assert not broken, "\n".join([f"Since {release.name}:", *broken, ADVICE])


def test_this_version_has_fixtures():
    assert RELEASES / this_version() in releases(), "Run: make fixtures"


def test_fixtures_are_never_written_over():
    with pytest.raises(SystemExit, match="Raise the version"):
        make.main()
