"""What badly behaved crowds cost a bystander's game, and the server's memory. Linux only.

Run it as: python -m tests.bench.overload [SCENE ...]
"""

import asyncio
import multiprocessing
import os
import resource
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import aiohttp
import asyncpg

from dixit_server.history.keys import Issuer
from tests.bench import rig
from tests.faults import nuisances
from tests.faults.asking import CHAT
from tests.postgres import create_database
from tests.processes import ServerProcess
from tests.wire import Server, play_until

SECONDS = 15
LONG_CHAT = {"type": "chat", "text": "\N{WHALE}" * 500}

_COPY_GAME = """
WITH heads AS (
    INSERT INTO games SELECT copy, seq, at, created_at, due_at, status, listed, summary
    FROM games, unnest($2::text[]) AS copy WHERE id = $1
)
INSERT INTO events
SELECT at, seq, copy, replace(event::text, $1, copy)::json, player, command_id, token_hash
FROM events, unnest($2::text[]) AS copy WHERE game_id = $1
"""


async def nothing(_process, _server):
    yield
    await asyncio.sleep(SECONDS)


async def deaf_spectators(process, server):
    """2,000 ask for 400 KB of history and never read, while their game adds 20 KB a second."""
    seats = await server.lobby(4)
    for seat in seats * 50:
        await seat.send(LONG_CHAT)
    yield
    with await _crowd(2000, lambda: nuisances.deaf_spectator(process.port, seats[0].game)):
        for n in range(10 * SECONDS):
            await asyncio.gather(seats[n % 4].send(LONG_CHAT), asyncio.sleep(0.1))


async def mute_sockets(process, server):
    """2,000 WebSockets never say hello."""
    ann = await server.create()
    yield
    with await _crowd(2000, lambda: nuisances.mute_socket(process.port, ann.game)):
        await asyncio.sleep(SECONDS)


async def unfinished_requests(process, _server):
    """10,000 connections send half a request."""
    yield
    with await _crowd(10_000, lambda: nuisances.unfinished_request(process.port)):
        await asyncio.sleep(SECONDS)


async def flood(process, server, sockets=1):
    """One seat sends commands as fast as its socket takes them."""
    ann, loop = await server.create(), asyncio.get_running_loop()
    hello = nuisances.text_frame({"type": "hello", "protocol": 1, "token": ann.token})
    frames = b"".join(
        nuisances.text_frame({"type": "command", "id": f"c{n}", "command": CHAT})
        for n in range(1000)
    )

    async def pour(connection):
        while True:
            await loop.sock_sendall(connection, frames)
            await asyncio.sleep(0)

    async def swallow(connection):
        while True:
            await loop.sock_recv(connection, 65536)
            await asyncio.sleep(0.05)

    yield
    with ExitStack() as stack:
        tasks = []
        for _ in range(sockets):
            connection = await nuisances.mute_socket(process.port, ann.game, hello)
            stack.enter_context(connection)
            tasks += [asyncio.create_task(work(connection)) for work in (pour, swallow)]
        await asyncio.sleep(SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def wide_flood(process, server):
    """The same on 500 sockets."""
    return flood(process, server, 500)


async def reconnection(process, server):
    """5,000 players of 1,000 games, none in memory, each ask for the round that they missed."""
    seats = await server.started(5, target_score=1000)
    seq = (await play_until(seats, "vote", 6))["seq"]
    games = [Issuer(b"").game_id(n) for n in range(1000)]
    connection = await asyncpg.connect(process.flags[1])
    await connection.execute(_COPY_GAME, seats[0].game, games)
    await connection.close()

    async def come_back(game, seat):
        hello = {"type": "hello", "protocol": 1, "token": seat.token, "after": seq - 12}
        while True:
            opened = await nuisances.mute_socket(process.port, game, nuisances.text_frame(hello))
            reader, writer = await asyncio.open_connection(sock=opened)
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                await reader.readuntil(b'"seq":%d,"at"' % (seq - 1))
                return writer
            writer.close()
            await asyncio.sleep(1)

    yield
    for writer in await asyncio.gather(*(come_back(g, seat) for g in games for seat in seats)):
        writer.close()


SCENES = (
    *(nothing, deaf_spectators, mute_sockets, unfinished_requests),
    *(flood, wide_flood, reconnection),
)


async def _crowd(size, arrive):
    stack = ExitStack()
    for _ in range(size // 500):
        for found in await asyncio.gather(*(arrive() for _ in range(500)), return_exceptions=True):
            if not isinstance(found, ConnectionError):
                stack.enter_context(found)
    return stack


def stand_by(url, pipe):
    """Chat 20 times a second, from a process and an address of its own, and time each ack."""

    async def chat():
        connector = aiohttp.TCPConnector(local_addr=("127.0.0.2", 0))
        async with aiohttp.ClientSession(connector=connector) as session:
            link, waits = await (await Server(session, url).create()).hello(), []
            pipe.send("ready")
            while not pipe.poll():
                began = time.perf_counter()
                name = f"c{len(waits)}"
                while "code" in (answer := await link.ask(CHAT, name)):  # noqa: ASYNC110
                    await asyncio.sleep(answer["retry_after"])
                waits.append(1000 * (time.perf_counter() - began))
                await asyncio.sleep(0.05)
            pipe.send(sorted(waits))

    asyncio.run(chat())


async def measure(scene, process):
    spawning, pid = multiprocessing.get_context("spawn"), process.process.pid
    async with aiohttp.ClientSession() as session:
        steps = scene(process, Server(session, process.url))
        await anext(steps)
        pipe, far_end = spawning.Pipe()
        bystander = spawning.Process(target=stand_by, args=(process.url, far_end), daemon=True)
        bystander.start()
        far_end.close()
        pipe.recv()
        before, cpu, began = rig.resident_bytes(pid), rig.cpu_seconds([pid]), time.monotonic()
        running, memory, descriptors = asyncio.ensure_future(anext(steps, None)), [], []
        while not (await asyncio.wait([running], timeout=0.25))[0]:
            memory.append(rig.resident_bytes(pid))
            descriptors.append(len(list(Path(f"/proc/{pid}/fd").iterdir())))
        await running
        seconds, cpu = time.monotonic() - began, rig.cpu_seconds([pid]) - cpu
        pipe.send("stop")
        waits = pipe.recv()
    return {
        "acks": len(waits),
        "p50 ms": waits[len(waits) // 2],
        "p99 ms": waits[len(waits) * 99 // 100],
        "worst ms": waits[-1],
        "MB before": before / 1e6,
        "MB at most": max(memory) / 1e6,
        "most descriptors": max(descriptors),
        "last descriptors": descriptors[-1],
        "seconds": seconds,
        "CPU seconds": cpu,
        "load": os.getloadavg()[0],
    }


def main(chosen):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    rows = {}
    with rig.postgres() as cluster:
        for scene in SCENES:
            if not chosen or scene.__name__ in chosen:
                # So many players would not share one address.
                flags = ["--log-level=warning", *["--no-rate-limit"] * (scene is reconnection)]
                process = ServerProcess("--database-url", create_database(cluster.url), *flags)
                with closing(process):
                    rows[scene.__name__] = asyncio.run(measure(scene, process.start()))
                    print(*process.output.splitlines()[2:], sep="\n")
    rig.print_table(rows, *next(iter(rows.values())))


if __name__ == "__main__":
    main(sys.argv[1:])
