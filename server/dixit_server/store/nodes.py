"""What nodes tell each other through Postgres: that they live, who is connected, and what moved."""

import asyncio
from collections.abc import Callable, Mapping, Sequence

import msgspec

from dixit_server.store.database import Database
from dixit_server.store.hosts import LINK_ERRORS

_CHANNEL = "dixit"
_IDS_PER_HINT = 400  # A payload stops at 8,000 bytes.

_CHECK_IN = """
WITH me AS (
    INSERT INTO nodes VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()
), dead AS (
    DELETE FROM nodes WHERE id IN (
        SELECT id FROM nodes WHERE id <> $1 AND seen_at < now() - make_interval(secs => $2)
        FOR UPDATE SKIP LOCKED
    )
)
SELECT
    EXISTS (SELECT FROM nodes WHERE id = $1),
    EXISTS (SELECT FROM nodes WHERE id <> $1 AND seen_at >= now() - make_interval(secs => $2))
"""

_PUBLISH = """
WITH here AS (
    SELECT * FROM json_to_recordset($2::text::json) AS here (game text, online text[], watching int)
), emptied AS (
    DELETE FROM presence WHERE node = $1
        AND game_id = ANY (ARRAY(SELECT game FROM here WHERE online = '{}' AND watching = 0))
)
INSERT INTO presence (game_id, node, online, watching)
SELECT game, nodes.id, online, watching FROM here, nodes
WHERE nodes.id = $1 AND (online <> '{}' OR watching > 0)
ON CONFLICT (game_id, node) DO UPDATE SET online = excluded.online, watching = excluded.watching
"""


class Crowd(msgspec.Struct, frozen=True):
    """The seats that are connected to a game, and the number of spectators."""

    online: frozenset[str] = frozenset()
    watching: int = 0

    def __or__(self, other: "Crowd") -> "Crowd":
        return Crowd(self.online | other.online, self.watching + other.watching)


NOBODY = Crowd()


async def check_in(database: Database, node: str, lifetime: float) -> tuple[bool, bool]:
    """Say that `node` lives. Returns whether it was still known, and whether it has peers."""
    ((known, peers),) = await database.fetch(_CHECK_IN, node, lifetime)
    return known, peers


async def check_out(database: Database, node: str) -> None:
    await database.fetch("DELETE FROM nodes WHERE id = $1", node)


async def publish(database: Database, node: str, crowds: Mapping[str, Crowd]) -> None:
    rows = [{"game": g, "online": c.online, "watching": c.watching} for g, c in crowds.items()]
    await database.fetch(_PUBLISH, node, msgspec.json.encode(rows).decode())


async def elsewhere(database: Database, node: str, games: Sequence[str]) -> dict[str, Crowd]:
    """Who is connected to those games through other nodes."""
    crowds: dict[str, Crowd] = {}
    sql = "SELECT game_id, online, watching FROM presence WHERE game_id = ANY ($2) AND node <> $1"
    for game, online, watching in await database.fetch(sql, node, games):
        crowds[game] = crowds.get(game, NOBODY) | Crowd(frozenset(online), watching)
    return crowds


async def hint(database: Database, node: str, games: Sequence[str]) -> None:
    """Tell other nodes that these games moved. With no games, only that this node is here."""
    chunks = [games[i : i + _IDS_PER_HINT] for i in range(0, len(games) or 1, _IDS_PER_HINT)]
    # A hint need not survive a crash, so it does not wait for the disk.
    await database.fetch(
        "SELECT set_config('synchronous_commit', 'off', true), pg_notify($1, payload)"
        " FROM unnest($2::text[]) AS payload",
        _CHANNEL,
        [" ".join([node, *chunk]) for chunk in chunks],
    )


async def listen(database: Database, node: str, hear: Callable[[list[str]], None]) -> None:
    """Pass other nodes' hints to `hear`, for ever. Those lost between connections stay lost."""

    def on_hint(_connection: object, _pid: int, _channel: str, payload: object) -> None:
        sender, *games = str(payload).split(" ")
        if sender != node:
            hear(games)

    while True:
        connection = None
        try:
            connection = await database.hosts.connect(5, command_timeout=5)
            await connection.add_listener(_CHANNEL, on_hint)
            while True:
                await asyncio.sleep(2)
                await connection.execute("SELECT")
        except LINK_ERRORS:
            await asyncio.sleep(1)
        finally:
            if connection is not None:
                connection.terminate()
