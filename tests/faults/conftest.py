"""Postgres clusters that a test may break."""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from dixit_server.private_postgres import private_postgres
from tests.faults.postgres import Postgres

if sys.platform != "linux":
    collect_ignore_glob = ["test_*"]  # Postgres's processes are found through /proc.


@pytest.fixture(scope="session")
def blank_postgres():
    with tempfile.TemporaryDirectory(prefix="dixit-test-") as folder:
        with private_postgres(Path(folder)):
            pass
        yield Postgres(Path(folder))


@pytest.fixture
def copy_postgres(blank_postgres):
    """Copy a stopped cluster, by default a blank one. Ask for this before the servers on it."""
    with ExitStack() as stack:

        def copy(original=blank_postgres):
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="dixit-test-"))
            postgres = original.copy_to(Path(folder))
            stack.callback(postgres.stop)
            return postgres

        yield copy


@pytest.fixture
def postgres(copy_postgres):
    return copy_postgres().start()
