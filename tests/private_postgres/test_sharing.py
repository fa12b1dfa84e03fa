"""Processes come, go and die around one private Postgres."""

import os
import signal
import subprocess

import pytest

from dixit_server.private_postgres import PostgresError, account, postmaster, private_postgres
from dixit_server.private_postgres.cluster import Cluster
from dixit_server.private_postgres.programs import find_programs
from tests.postgres import query
from tests.private_postgres.conftest import as_either_user, has_stopped, postgres_pid, wait_until


def answers(url):
    try:
        return query(url, "SELECT true")
    except Exception:  # noqa: BLE001
        return False


@as_either_user
def test_racing_processes_share_one_postgres_and_the_last_out_stops_it(hold, data_dir, user):
    holders = [hold(data_dir, *user) for _ in range(3)]
    (url,) = {holder.line() for holder in holders}
    pid = postgres_pid(data_dir)
    for holder in holders:
        assert answers(url)
        assert postgres_pid(data_dir) == pid
        holder.leave()
    assert has_stopped(data_dir)


def test_an_orphan_is_taken_over_and_stopped(hold, data_dir):
    killed = hold(data_dir)
    old_url = killed.line()
    pid = postgres_pid(data_dir)
    killed.kill()
    killed.wait()
    with private_postgres(data_dir) as url:
        assert (url, postgres_pid(data_dir)) == (old_url, pid)
    assert has_stopped(data_dir)


def test_ctrl_c_leaves_postgres_up_for_the_drain(hold, data_dir):
    holder = hold(data_dir)
    url = holder.line()
    os.killpg(holder.pid, signal.SIGINT)
    assert holder.line() == "draining"
    assert answers(url)
    assert "shutdown request" not in (data_dir / "dixit-postgres/postgres.log").read_text()
    holder.leave()
    assert has_stopped(data_dir)


def test_a_killed_postgres_comes_back_at_the_same_address(data_dir):
    with private_postgres(data_dir) as url:
        query(url, "CREATE TABLE kept AS SELECT 7 AS n")
        pid = postgres_pid(data_dir)
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: answers(url))
        assert query(url, "SELECT n FROM kept") == 7
        assert postgres_pid(data_dir) != pid
    assert has_stopped(data_dir)


def test_an_error_in_the_block_passes_through_and_postgres_stops(data_dir):
    with pytest.raises(OSError, match="port is taken"), private_postgres(data_dir):
        raise OSError("port is taken")
    assert has_stopped(data_dir)


def test_a_leftover_pid_file_that_names_a_stranger_does_no_harm(data_dir):
    pid_file = data_dir / "dixit-postgres/cluster/postmaster.pid"
    with private_postgres(data_dir):
        rest = pid_file.read_text().partition("\n")[2]
    null = subprocess.DEVNULL
    with account.spawn(["cat"], stdin=subprocess.PIPE, stdout=null, stderr=null) as stranger:
        pid_file.write_text(f"{stranger.pid}\n{rest}")
        pid_file.chmod(0o644)
        (data_dir / "dixit-postgres/running.lock").write_text(f"{stranger.pid}\n")
        with private_postgres(data_dir) as url:
            assert answers(url)
        assert stranger.poll() is None


def test_a_postgres_started_by_hand_is_neither_doubled_nor_stopped(data_dir):
    cluster = Cluster.within(data_dir)
    with private_postgres(data_dir):
        port = postmaster.free_port()
    command = [find_programs(None, cluster.major()) / "postgres", "-k", "", "-p", str(port)]
    null = subprocess.DEVNULL
    with account.lend(cluster.data) as (name, inherit):
        by_hand = account.spawn(
            [*command, "-D", name], stdin=null, stdout=null, stderr=null, inherit=inherit
        )
    try:
        wait_until(lambda: answers(cluster.url(port)))
        with pytest.raises(PostgresError, match="still in use"), private_postgres(data_dir):
            pass
        assert answers(cluster.url(port))
    finally:
        by_hand.send_signal(signal.SIGINT)
        by_hand.wait()
