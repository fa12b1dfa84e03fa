"""Connections to Postgres that answer in time or say that they cannot."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

import asyncpg
import structlog

from dixit_protocol.v1 import Code
from dixit_server.rules.refusal import Refusal
from dixit_server.store.clock import now_ms
from dixit_server.store.migrate import SchemaError, migrate

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

    Connection = PoolConnectionProxy[asyncpg.Record]
    Pool = asyncpg.Pool[asyncpg.Record]
else:
    Connection = Pool = Any

log = structlog.get_logger()

LINK_ERRORS = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
# The statement is at fault, not the link: trying again would not help.
STATEMENT_ERRORS = (
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.ProgramLimitExceededError,
    asyncpg.RaiseError,
    asyncpg.SyntaxOrAccessError,
)


class DatabaseError(Exception):
    """The database cannot be used at all. The message is one line for the operator."""


class Unavailable(Refusal):
    """Postgres did not answer. A write may or may not have happened."""

    def __init__(self) -> None:
        message = "The database is not answering. Send the same request again shortly."
        super().__init__(Code.UNAVAILABLE, message, retry_after=1)


class Database:
    def __init__(self, url: str, pool: Pool, writer: Pool, patience: float, pooled: bool) -> None:
        self.url = url
        self.pooled = pooled
        # When the present spell of health began; None while the last attempt failed.
        self.up_since: int | None = now_ms()
        self._pool = pool
        self._writer = writer
        self._patience = patience

    @asynccontextmanager
    async def connection(
        self, *, patience: float | None = None, for_appends: bool = False
    ) -> AsyncIterator[Connection]:
        """Lend a connection for `patience` seconds at most. Raises Unavailable.

        Appends have a connection of their own, so that a crowd of readers cannot starve them.
        """
        pool, held = self._writer if for_appends else self._pool, None
        try:
            async with asyncio.timeout(patience or self._patience):
                held = await pool.acquire()
                yield held
        except STATEMENT_ERRORS as error:
            error.detail = None  # It may quote a row, hands and all, and errors get logged.
            raise
        except (*LINK_ERRORS, asyncio.CancelledError) as error:
            _cut(held)
            if isinstance(error, asyncio.CancelledError):
                raise
            if self.up_since is not None:
                self.up_since = None
                log.error("database_unavailable", reason=_reason(error))
            raise Unavailable from error
        else:
            if self.up_since is None:
                self.up_since = now_ms()
                log.info("database_available")
        finally:
            if held is not None:
                await pool.release(held)

    async def fetch(self, sql: str, *args: object) -> list[asyncpg.Record]:
        async with self.connection() as connection:
            return await connection.fetch(sql, *args)

    async def value(self, sql: str, *args: object) -> Any:
        async with self.connection() as connection:
            return await connection.fetchval(sql, *args)


@asynccontextmanager
async def open_database(url: str, *, patience: float = 3) -> AsyncIterator[Database]:
    """Connect, and bring the schema up to date. Raises DatabaseError."""
    pooled = await _prepare(url)
    # A transaction pooler hands each statement to any backend, where prepared ones are missing.
    options: dict[str, Any] = {"statement_cache_size": 0} if pooled else {}
    pool, writer = [
        await asyncpg.create_pool(url, min_size=0, max_size=size, reset=_keep, **options)
        for size in (8, 1)
    ]
    try:
        yield Database(url, pool, writer, patience, pooled)
    finally:
        try:
            async with asyncio.timeout(0.5):
                await asyncio.gather(pool.close(), writer.close())
        except LINK_ERRORS:
            pool.terminate()
            writer.terminate()


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    """One connection, outside any pool. Raises DatabaseError."""
    try:
        return await asyncpg.connect(url, timeout=10, statement_cache_size=0)
    except (ValueError, IndexError, OverflowError) as error:
        # The reason may quote the URL, password and all.
        hint = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
        raise DatabaseError(f"The database URL is not of the form {hint}.") from error
    except LINK_ERRORS as error:
        raise DatabaseError(f"Cannot connect to the database: {_reason(error)}") from error


async def _prepare(url: str) -> bool:
    """Check and migrate the database, and return whether a pooler stands in front of it."""
    connection = await connect(url)
    try:
        facts = await connection.fetchrow(
            "SELECT pg_backend_pid() AS pid, current_setting('server_encoding') AS encoding,"
            " 'off' IN (current_setting('fsync'), current_setting('synchronous_commit')) AS hasty"
        )
        assert facts is not None
        if connection.get_server_version().major < 13 or facts["encoding"] != "UTF8":
            raise DatabaseError("The database must be Postgres 13 or later, with UTF8 encoding.")
        if facts["hasty"]:
            log.warning("commits_not_durable", advice="turn on fsync and synchronous_commit")
        await migrate(connection)
        return bool(facts["pid"] != connection.get_server_pid())
    except SchemaError as error:
        raise DatabaseError(str(error)) from error
    except LINK_ERRORS as error:
        raise DatabaseError(f"Cannot prepare the database: {_reason(error)}") from error
    finally:
        connection.terminate()


async def _keep(_connection: object) -> None:
    """In place of the pool's reset query: no session state is ever left on a connection."""


def _cut(connection: "Connection | None") -> None:
    """Drop a connection at once: a polite release would wait on a server that may be hung."""
    try:
        if connection is not None:
            connection.terminate()
    except asyncpg.InterfaceError:
        pass  # It had already closed, and gone back to its pool.


def _reason(error: BaseException) -> str:
    lines = str(error).splitlines()
    return lines[0] if lines else "no answer in time"
