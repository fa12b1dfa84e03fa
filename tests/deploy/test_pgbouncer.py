"""Nodes behind a real PgBouncer that pools by transaction."""

import asyncio
import os
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from dixit_server.store.migrate import migrations
from tests.deploy.programs import listening, program
from tests.live import eventually
from tests.postgres import query
from tests.processes import dixit, free_port
from tests.wire import play_until

# So few backends that clients must share them, each in turn, and no help with prepared statements.
SETTINGS = """
[databases]
* = host=127.0.0.1 port={postgres.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@pytest.fixture
def pooled_url(empty_database_url):
    postgres, port = urlsplit(empty_database_url), free_port()
    with tempfile.TemporaryDirectory(prefix="dixit-pgbouncer-") as name:
        folder = Path(name)
        (folder / "pgbouncer.ini").write_text(SETTINGS.format(postgres=postgres, port=port))
        (folder / "users.txt").write_text(f'"{postgres.username}" "{postgres.password}"\n')
        account = {"user": "nobody"} if os.geteuid() == 0 else {}  # It refuses to run as root.
        for path in [folder, *folder.iterdir()]:
            path.chmod(0o755)
        command = [program("pgbouncer"), "pgbouncer.ini"]
        with listening(command, port, folder / "log", cwd=folder, **account):
            yield empty_database_url.replace(f":{postgres.port}/", f":{port}/")


@pytest.fixture
async def nodes(pooled_url, start_server):
    started = await asyncio.gather(start_server(url=pooled_url), start_server(url=pooled_url))
    yield started
    for node in started:
        await node.stop()


async def test_two_nodes_migrate_together_and_share_a_game(nodes, empty_database_url):
    applied = "SELECT array_agg(version ORDER BY version) FROM dixit_migrations"
    assert query(empty_database_url, applied) == [version for version, _ in migrations()]
    assert all(node.node.registry.services.database.pooled for node in nodes)
    seats = await nodes[0].started(4, target_score=5)
    links = [await seats[0].spectator().on(node).hello(after=0) for node in nodes]
    end = await play_until([seat.on(nodes[n % 2]) for n, seat in enumerate(seats)])
    for link in links:
        await link.until(end["seq"])
    assert [entry["seq"] for entry in links[0].entries] == list(range(1, end["seq"] + 1))
    assert links[0].entries == links[1].entries


async def test_moves_and_presence_reach_the_other_node_by_polling(nodes):
    ann, bo, _ = await nodes[0].started(3)
    # From here on nothing is asked of the second node, which would make it catch up.
    link = await bo.on(nodes[1]).hello()
    await link.until(await ann.move())
    assert link.entries[0]["event"]["type"] == "clue_given"

    async def bo_is_seen():
        return bo.player in (await nodes[0].get(f"{ann.path}/presence"))["online"]

    await eventually(bo_is_seen)


def test_a_backup_refuses_to_go_through_it(pooled_url, tmp_path):
    result = dixit("backup", tmp_path / "backup", "--database-url", pooled_url)
    assert result.returncode == 1 and "pooler" in result.stderr and not list(tmp_path.iterdir())
