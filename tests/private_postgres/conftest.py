"""Fixtures that use a private Postgres from other processes, as root or not."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.private_postgres import holder

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can test running as root")
as_either_user = pytest.mark.parametrize(
    "user", [pytest.param([], id="root", marks=needs_root), pytest.param(["--ordinary"], id="user")]
)


class Holder(subprocess.Popen):
    def __init__(self, *arguments):
        pipe = subprocess.PIPE
        super().__init__(
            [sys.executable, holder.__file__, *arguments],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
            start_new_session=True,
            env=os.environ | {"LANG": "xx_BROKEN", "PGPORT": "1", "PGDATA": "/nowhere"},
        )

    def line(self):
        line = self.stdout.readline()
        assert line, self.stderr.read()
        return line.strip()

    def leave(self):
        errors = self.communicate()[1]
        assert self.returncode == 0, errors
        return errors

    def refusal(self):
        errors = self.communicate()[1]
        assert self.returncode == 1
        assert "Traceback" not in errors
        return errors


@pytest.fixture
def hold(data_dir):
    """Start holders. `data_dir` belongs to the user whom `--ordinary` names."""
    if os.geteuid() == 0:
        os.chown(data_dir, holder.ORDINARY_UID, holder.ORDINARY_UID)
    started = []

    def start(*arguments):
        started.append(Holder(*arguments))
        return started[-1]

    yield start
    for process in started:
        with process:
            if not process.stdin.closed:
                process.communicate()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def postgres_pid(data_dir: Path):
    return int((data_dir / "dixit-postgres/cluster/postmaster.pid").read_text().split()[0])


def has_stopped(data_dir: Path):
    """Postgres removes this file as the last step of a clean shutdown."""
    return not (data_dir / "dixit-postgres/cluster/postmaster.pid").exists()
