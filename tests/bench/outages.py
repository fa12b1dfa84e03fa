"""How soon a node reports an outage, recovers from one, and stops on SIGTERM. Linux only.

Run it as: python -m tests.bench.outages
"""

import asyncio
import os
import resource
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import aiohttp

from dixit_server.private_postgres import private_postgres
from tests.bench.rig import print_table
from tests.faults import nuisances
from tests.faults.asking import CHAT, insist, not_ready
from tests.faults.postgres import Postgres
from tests.live import eventually
from tests.processes import ServerProcess
from tests.wire import Server, refusal

TIMES = 3


async def seconds(work):
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def outage(process, server, fault, cure):
    """100 games each send a command, and go on trying."""
    hosts = [await server.create() for _ in range(100)]

    async def all_refused():
        codes = await asyncio.gather(*(refusal(host.send(CHAT, "c1")) for host in hosts))
        assert set(codes) == {"unavailable"}

    fault()
    first, unready = await asyncio.gather(
        seconds(all_refused()), seconds(eventually(lambda: not_ready(server)))
    )
    later = max([await seconds(all_refused()) for _ in range(5)])
    cure()
    again = asyncio.gather(*(insist(lambda host=host: host.send(CHAT, "c1")) for host in hosts))
    return {"first error": first, "later errors": later, "unready": unready} | {
        "resumed": await seconds(again)
    }


async def drain(process, server, fault, cure):
    """2,000 spectators read nothing, and a command is in hand."""
    ann = await server.create()
    for _ in range(100):
        await ann.do("chat", text="\N{WHALE}" * 500)
    with ExitStack() as crowd:
        for _ in range(2000):
            crowd.enter_context(await nuisances.deaf_spectator(process.port, ann.game))

        async def all_there():
            return (await server.get(f"{ann.path}/presence"))["watching"] == 2000

        await eventually(all_there)
        fault()
        command = asyncio.gather(ann.send(CHAT), return_exceptions=True)
        await asyncio.sleep(0.05)
        took = await seconds(asyncio.to_thread(process.stop))
        assert process.process.returncode == 0, process.output
        await command
        cure()
    return {"drained": took}


async def measure(scene, postgres, fault, cure):
    with closing(ServerProcess("--database-url", postgres.url, "--no-rate-limit")) as process:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            return await scene(process, Server(session, process.start().url), fault, cure)


def main():
    most, rows = resource.getrlimit(resource.RLIMIT_NOFILE)[1], {}
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with tempfile.TemporaryDirectory(prefix="dixit-bench-") as folder, ExitStack() as stack:
        with private_postgres(Path(folder)):
            postgres = Postgres(Path(folder))
        stack.callback(postgres.stop)
        postgres.start()
        for label, scenes, fault, cure in (
            ("Postgres well", [drain], lambda: None, lambda: None),
            ("Postgres killed", [outage, drain], postgres.crash, postgres.start),
            ("Postgres frozen", [outage, drain], postgres.freeze, postgres.thaw),
        ):
            worst = rows[label] = {}
            for scene in scenes * TIMES:
                for name, took in asyncio.run(measure(scene, postgres, fault, cure)).items():
                    worst[name] = max(took, worst.get(name, 0))
            worst["load"] = os.getloadavg()[0]
    print(f"Seconds, the worst of {TIMES} tries")
    print_table(rows, *rows["Postgres frozen"])


if __name__ == "__main__":
    main()
