"""Keeps this node's tables in step with other nodes. Hints make it quick; polling makes it sure."""

import asyncio
import secrets
from collections.abc import Mapping
from contextlib import suppress

from dixit_server.store import games, nodes
from dixit_server.store.database import Database, Unavailable
from dixit_server.store.nodes import NOBODY, Crowd
from dixit_server.tables.table import Table
from dixit_server.tables.timing import Timing


class Peers:
    def __init__(self, database: Database, tables: Mapping[str, Table], timing: Timing) -> None:
        self._database = database
        self._tables = tables
        self._timing = timing
        self._node = secrets.token_hex(8)
        self._have_peers = False
        self._checked_in = False
        # Whether Postgres is known to hold each audience's `published`.
        self._in_step = False
        self._moved: set[str] = set()
        self._forgotten: set[str] = set()
        self._have_news = asyncio.Event()

    def tell(self, game_ids: list[str]) -> None:
        if self._have_peers and game_ids:
            self._moved.update(game_ids)
            self._have_news.set()

    def forget(self, table: Table) -> None:
        if table.audience.published != NOBODY:
            self._forgotten.add(table.id)

    async def crowd(self, table: Table) -> Crowd:
        """Who is connected to a game, on all nodes, as freshly as can be known."""
        if self._have_peers:
            crowds = await nodes.elsewhere(self._database, self._node, [table.id])
            table.audience.elsewhere = crowds.get(table.id, NOBODY)
        return table.audience.everywhere()

    @property
    def can_commit(self) -> bool:
        """Checking in is a write, so the last attempt shows whether Postgres takes them."""
        return self._checked_in and self._database.up_since is not None

    async def exchange(self) -> None:
        in_step, self._in_step = self._in_step, False
        try:
            lifetime = self._timing.node_lifetime
            known, self._have_peers = await nodes.check_in(self._database, self._node, lifetime)
        except Unavailable:
            self._checked_in = False
            raise
        self._checked_in = True
        tables = [table for table in self._tables.values() if table.updates is not None]
        if not known:
            self._have_news.set()
        await self._poll_heads(tables)
        await self._share_presence(tables, afresh=not (known and in_step))
        self._in_step = True

    async def listen(self) -> None:
        # A transaction pooler would take the LISTEN and deliver nothing.
        if not self._database.pooled:
            await nodes.listen(self._database, self._node, self._hear)

    async def speak(self) -> None:
        while await self._have_news.wait():
            self._have_news.clear()
            moved, self._moved = list(self._moved), set()
            with suppress(Unavailable):
                await nodes.hint(self._database, self._node, moved)

    async def leave(self) -> None:
        await nodes.check_out(self._database, self._node)

    def _hear(self, game_ids: list[str]) -> None:
        self._have_peers = True
        for game_id in game_ids:
            table = self._tables.get(game_id)
            if table is not None and table.audience:
                table.nudge()

    async def _poll_heads(self, tables: list[Table]) -> None:
        """Also without peers: an operator may have erased a game, or restored the database."""
        heads = await games.heads(self._database, [table.id for table in tables]) if tables else {}
        for table in tables:
            if table.updates is not None:
                position = table.log.position
                if heads.get(table.id) != (position.game.seq, position.at):
                    table.nudge()

    async def _share_presence(self, tables: list[Table], *, afresh: bool) -> None:
        here = {table: table.audience.here() for table in tables}
        changes = dict.fromkeys(self._forgotten, NOBODY)
        changes |= {t.id: c for t, c in here.items() if afresh or c != t.audience.published}
        if changes:
            await nodes.publish(self._database, self._node, changes)
            self._forgotten -= changes.keys()
        attended = [table.id for table, crowd in here.items() if crowd != NOBODY]
        elsewhere = {}
        if self._have_peers and attended:
            elsewhere = await nodes.elsewhere(self._database, self._node, attended)
        for table, crowd in here.items():
            table.audience.published = crowd
            table.audience.elsewhere = elsewhere.get(table.id, NOBODY)
            table.audience.recount()
