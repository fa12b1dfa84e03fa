"""Reach one database both directly and through Postgres's client programs."""

import os
import re
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote

import asyncpg

from dixit_server.backups.errors import BackupError
from dixit_server.private_postgres.errors import complaint
from dixit_server.store.hosts import LINK_ERRORS
from dixit_server.store.opening import connect

Stream = IO[bytes] | int

# The programs obey these and asyncpg does not, so the two could end up in different databases.
_WITHHELD = ("PGHOSTADDR", "PGOPTIONS")


@asynccontextmanager
async def direct_connection(url: str) -> AsyncIterator["asyncpg.Connection[asyncpg.Record]"]:
    """Unlike `open_database`, this migrates nothing: a backup must be fit for a rollback."""
    connection = await connect(url)
    try:
        # The programs empty their session's search_path, and a pooler would lend it to a node.
        if await connection.fetchval("SELECT pg_backend_pid()") != connection.get_server_pid():
            raise BackupError("That URL leads to a connection pooler. Give Postgres's own address.")
        yield connection
    except LINK_ERRORS as error:
        raise BackupError(f"The database failed: {error}") from error
    finally:
        connection.terminate()


@dataclass(frozen=True)
class Programs:
    folder: Path
    url: str

    @contextmanager
    def running(
        self, name: str, *options: str, stdin: Stream, stdout: Stream, connected: bool = True
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """Run a program during the block, then wait for it. If the block fails, it is killed."""
        variables = {key: value for key, value in os.environ.items() if key not in _WITHHELD}
        if connected:
            # Anyone on the machine can read a command line.
            url, password = split_password(self.url)
            options = (*options, "--no-password", f"--dbname={url}")
            variables |= {"PGPASSWORD": password} if password else {}
            # Among several hosts, the same one that the direct connection chose.
            variables["PGTARGETSESSIONATTRS"] = "read-write"
        with TemporaryFile() as errors:
            try:
                child = subprocess.Popen(
                    [self.folder / name, *options],
                    stdin=stdin,
                    stdout=stdout,
                    stderr=errors,
                    env=variables | {"LC_ALL": "C"},
                    bufsize=0,
                )
            except OSError as error:
                raise BackupError(f"Cannot run {self.folder / name}: {error.strerror}.") from error
            failure = None
            with child:
                try:
                    with suppress(BrokenPipeError):  # It has stopped reading, and will say why.
                        yield child
                    child.communicate()
                except BaseException as error:
                    child.kill()
                    if not isinstance(error, BackupError):
                        raise
                    failure = error
            # When a program that feeds this one fails, the cause may well lie here.
            if child.returncode > 0 or (child.returncode < 0 and failure is None):
                errors.seek(0)
                raise BackupError(_reason(name, errors.read().decode(errors="replace")))
            if failure is not None:
                raise failure


def split_password(url: str) -> tuple[str, str]:
    """The URL without its password, and the password, which may also be a query parameter."""
    base, _, query = url.partition("?")
    password = ""
    if login := re.match(r"([^/]*//[^/:]*):([^/]*)(@.*)", base):
        base, password = login[1] + login[3], login[2]
    kept = []
    for parameter in filter(None, query.split("&")):
        if parameter.startswith("password="):
            password = password or parameter.removeprefix("password=").replace("+", " ")
        else:
            kept.append(parameter)
    return f"{base}?{'&'.join(kept)}" if kept else base, unquote(password)


def _reason(name: str, output: str) -> str:
    if refusal := re.search(r"ERROR: +dixit: (.+)", output):
        return refusal[1]
    found = re.search(r"ERROR: +(.+)", output)
    return f"{name} failed: {(found[1] if found else complaint(output)).rstrip('.')}."
