"""Which Postgres is chosen, and how one is fetched when there is none."""

import os

import pytest

from dixit_server.private_postgres import (
    PostgresError,
    download,
    places,
    private_postgres,
    programs,
)
from tests.postgres import query
from tests.private_postgres.conftest import as_either_user, has_stopped, needs_root


@pytest.fixture
def pretend(data_dir):
    """Make a directory of programs that can only say their version."""
    data_dir.chmod(0o755)

    def make(major):
        directory = data_dir / f"version {major}"
        directory.mkdir()
        directory.chmod(0o755)
        (directory / "postgres").write_text(f"#!/bin/sh\necho 'postgres (PostgreSQL) {major}.1'\n")
        (directory / "initdb").write_text("#!/bin/sh\necho 'initdb: error: disk full'\nexit 1\n")
        for program in directory.iterdir():
            program.chmod(0o755)
        return directory

    return make


def test_new_data_gets_the_newest_version_and_old_data_its_own(pretend, monkeypatch, data_dir):
    found = {major: pretend(major) for major in (9, 17, 15)}
    monkeypatch.setattr(programs, "installed", lambda: [data_dir, *found.values()])
    assert programs.find_programs(None, None) == found[17]
    assert programs.find_programs(None, 15) == found[15]
    assert programs.find_programs(found[15], None) == found[15]


def test_a_version_that_is_not_installed_is_downloaded(pretend, monkeypatch, data_dir):
    too_old = pretend(9)
    monkeypatch.setattr(programs, "installed", lambda: [too_old])
    monkeypatch.setattr(programs, "download", pretend)
    assert programs.find_programs(None, 16) == data_dir / "version 16"
    assert programs.find_programs(None, None) == data_dir / "version 18"


def test_unsuitable_chosen_programs_are_refused(pretend, data_dir):
    with pytest.raises(PostgresError, match="holds Postgres 17, but this data needs 15"):
        programs.find_programs(pretend(17), 15)
    with pytest.raises(PostgresError, match="holds Postgres 9, but 14 or newer"):
        programs.find_programs(pretend(9), None)
    with pytest.raises(PostgresError, match="does not hold the programs"):
        programs.find_programs(data_dir / "missing", None)


@needs_root
def test_root_is_told_when_the_programs_are_out_of_reach(pretend, data_dir):
    chosen = pretend(17)
    data_dir.chmod(0o700)
    with pytest.raises(PostgresError, match=r"as the user nobody.*Permission denied"):
        programs.find_programs(chosen, None)


def test_a_failed_initdb_gives_its_reason_and_leaves_no_cluster(pretend, data_dir):
    with (
        pytest.raises(PostgresError, match=r"initdb failed: disk full$"),
        private_postgres(data_dir, pretend(17)),
    ):
        pass
    assert not any(data_dir.glob("dixit-postgres/cluster*"))


def test_a_failed_download_is_one_line_that_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr(places, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr(download, "CHANNEL", (tmp_path / "no-channel").as_uri())
    with pytest.raises(PostgresError, match="install it, or pass --database-url") as caught:
        download.download(18)
    assert "\n" not in str(caught.value)
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["postgres-18.lock"]


@as_either_user
def test_with_no_postgres_installed_one_is_downloaded_once(hold, data_dir, user):
    data_dir.chmod(0o755)
    cache = data_dir / "my cache"
    first = hold(data_dir, "--cache", cache, *user)
    url = first.stdout.readline().strip()
    if not url:
        reason = first.refusal()
        if "downloading it" in reason and not os.environ.get("CI"):
            pytest.skip(f"conda-forge is out of reach: {reason}")
        pytest.fail(reason)
    assert query(url, "SELECT setting FROM pg_config WHERE name = 'BINDIR'") == str(
        cache.resolve() / "postgres-18/bin"
    )
    assert "Downloading Postgres 18" in first.leave()

    second = hold(data_dir, "--cache", cache, *user)
    assert query(second.line(), "SELECT true")
    assert second.leave() == ""
    assert has_stopped(data_dir)
