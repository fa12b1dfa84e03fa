"""What the private Postgres does to the directory it is given."""

import os
import shutil
import signal
from urllib.parse import urlsplit

import asyncpg
import pytest

from dixit_server.private_postgres import PostgresError, private_postgres
from tests.postgres import query
from tests.private_postgres.conftest import as_either_user, has_stopped, needs_root, wait_until


def test_it_is_durable_private_and_speaks_utf8(postgres_url):
    expected = {
        "fsync": "on",
        "synchronous_commit": "on",
        "server_encoding": "UTF8",
        "listen_addresses": "127.0.0.1",
        "unix_socket_directories": "",
    }
    assert {name: query(postgres_url, f"SHOW {name}") for name in expected} == expected
    with pytest.raises(asyncpg.InvalidPasswordError):
        query(postgres_url.replace(urlsplit(postgres_url).password, "guess"), "SELECT 1")


@as_either_user
def test_data_outlives_a_restart_among_someones_files_in_an_awkward_path(hold, data_dir, user):
    directory = data_dir / 'my "games" é $HOME'
    directory.mkdir()
    os.chown(directory, data_dir.stat().st_uid, -1)
    (directory / "postgres.log").write_text("mine")
    before = directory.stat()

    first = hold(directory, *user)
    query(first.line(), "CREATE TABLE kept AS SELECT '李' AS name")
    first.leave()
    assert has_stopped(directory)
    second = hold(directory, *user)
    assert query(second.line(), "SELECT name FROM kept") == "李"
    second.leave()

    assert {path.name for path in directory.iterdir()} == {"postgres.log", "dixit-postgres"}
    assert (directory / "postgres.log").read_text() == "mine"
    assert (directory.stat().st_mode, directory.stat().st_uid) == (before.st_mode, before.st_uid)


@needs_root
def test_root_can_use_a_copy_of_the_data_in_a_directory_closed_to_others(data_dir, tmp_path):
    with private_postgres(data_dir) as url:
        query(url, "CREATE TABLE kept AS SELECT 7 AS n")
    tmp_path.chmod(0o700)
    shutil.copytree(data_dir, tmp_path / "copy")
    with private_postgres(tmp_path / "copy") as url:
        assert query(url, "SELECT n FROM kept") == 7
    assert tmp_path.stat().st_mode & 0o777 == 0o700
    assert (tmp_path / "copy/dixit-postgres").stat().st_mode & 0o777 == 0o700
    shutil.rmtree(tmp_path / "copy")


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_first_start_leaves_nothing_half_made(hold, data_dir, interruption):
    home = data_dir / "dixit-postgres"
    holder = hold(data_dir)
    wait_until(lambda: any(home.glob("cluster*/PG_VERSION")))
    holder.send_signal(interruption)
    holder.communicate()
    if interruption == signal.SIGINT:
        assert not (home / "cluster.new").exists()
    with private_postgres(data_dir) as url:
        assert query(url, "SELECT current_database()") == "dixit"
    assert not (home / "cluster.new").exists()


def test_an_unwritable_directory_is_one_clear_line(hold, data_dir):
    data_dir.chmod(0o500)
    (line,) = hold(data_dir / "games", "--ordinary").refusal().splitlines()
    assert line.startswith(f"Cannot keep data in {data_dir}/games: Permission denied")


def test_a_file_is_not_a_data_directory(data_dir):
    (data_dir / "file").write_text("mine")
    with pytest.raises(PostgresError, match="Not a directory"), private_postgres(data_dir / "file"):
        pass
    assert (data_dir / "file").read_text() == "mine"


@needs_root
def test_another_users_data_is_left_alone(data_dir):
    home = data_dir / "dixit-postgres"
    home.mkdir()
    os.chown(home, 1, 1)
    with pytest.raises(PostgresError, match="belongs to another user"), private_postgres(data_dir):
        pass
    assert not any(home.iterdir())


def test_a_damaged_cluster_is_reported_and_never_replaced(data_dir):
    cluster = data_dir / "dixit-postgres/cluster"
    cluster.mkdir(parents=True)
    (cluster / "precious").touch()
    with pytest.raises(PostgresError, match="no valid PG_VERSION"), private_postgres(data_dir):
        pass
    assert [path.name for path in cluster.iterdir()] == ["precious"]
