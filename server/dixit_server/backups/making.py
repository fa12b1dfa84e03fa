"""Make a backup: one instant of the database, in a file that exists whole or not at all."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from dixit_server.backups.errors import BackupError
from dixit_server.backups.postgres import Programs, direct_connection
from dixit_server.backups.trailer import Contents, add_trailer, has_trailer

_FACTS = """
SELECT pg_export_snapshot(),
    (SELECT max(version) FROM dixit_migrations), (SELECT count(*) FROM games)
"""


async def dump(programs: Programs, file: BinaryIO) -> Contents:
    """Players are not held up: a dump only reads, from one snapshot."""
    async with direct_connection(programs.url) as connection:
        if await connection.fetchval("SELECT to_regclass('dixit_migrations') IS NULL"):
            raise BackupError("There is nothing to back up: no server has used that database.")
        await connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        ((snapshot, schema, games),) = await connection.fetch(_FACTS)
        made = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        contents = Contents(schema, connection.get_server_version().major, games, made)
        # The unlogged tables say who is connected, which will not be so at a restore.
        options = "--format=custom", "--no-unlogged-table-data", f"--snapshot={snapshot}"
        with programs.running("pg_dump", *options, stdin=subprocess.DEVNULL, stdout=file):
            pass
    add_trailer(file, contents)
    return contents


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that becomes `path` once it is safely on disk."""
    path = Path(os.path.realpath(path))
    _must_be_replaceable(path)
    descriptor, name = tempfile.mkstemp(prefix=".dixit-backup-", suffix=".part", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "r+b") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _must_be_replaceable(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            if not file.read(1) or has_trailer(file):
                return
    if path.exists():
        raise BackupError(f"{path} exists, and is not an earlier backup. Choose another name.")
