"""Whatever an earlier release offered to programs is still there, and no narrower."""

import json
import subprocess

import pytest

from tests.compat.make import is_released
from tests.compat.promises import RELEASES, breaks, releases, this_version
from tests.compat.surfaces import surfaces

ADVICE = "See docs/compatibility.md. If that release is not out yet, run: make fixtures"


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


def test_a_version_is_final_once_it_is_tagged(tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
    for step in ("init", "commit --allow-empty --no-gpg-sign -m x", "tag --no-sign v1.2.0"):
        subprocess.run([*git, *step.split()], check=True, capture_output=True)
    assert is_released("1.2.0", tmp_path) and not is_released("1.2.1", tmp_path)
