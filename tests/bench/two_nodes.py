"""How long a move sent to one node takes to reach a subscriber on another.

Run it as: python -m tests.bench.two_nodes
"""

import asyncio
import os
import random
import time

import aiohttp

from tests.bench import rig
from tests.faults.asking import CHAT
from tests.postgres import create_database, query
from tests.wire import Server

GAMES = 20
SECONDS = 30
# With pg_catalog last on the path, this takes the place of the real one.
_LOSE_HINTS = """
DO $$ BEGIN
    CREATE FUNCTION public.pg_notify(text, text) RETURNS void LANGUAGE sql AS 'SELECT';
    EXECUTE format('ALTER DATABASE %I SET search_path = public, pg_catalog', current_database());
END $$
"""


async def play(ann, there, waits):
    """Two commands a second, at random times, whether or not the last has been seen."""
    mover, subscriber, sent = await ann.hello(), await ann.spectator().on(there).hello(), {}

    async def follow():
        while True:
            for entry in (await subscriber.next("update"))["events"]:
                waits.append(1000 * (time.perf_counter() - sent.pop(entry["event"]["text"])))

    following, end = asyncio.create_task(follow()), time.monotonic() + SECONDS
    while time.monotonic() < end:
        await asyncio.sleep(random.uniform(0, 1))
        sent[text := str(time.perf_counter_ns())] = time.perf_counter()
        assert (await mover.ask(CHAT | {"text": text}))["type"] == "ack"
    while sent:
        assert not following.done(), following.exception()
        await asyncio.sleep(0.1)
    following.cancel()


async def measure(urls):
    async with aiohttp.ClientSession() as session:
        here, there, waits = Server(session, urls[0]), Server(session, urls[-1]), []
        await asyncio.gather(*[play(await here.create(), there, waits) for _ in range(GAMES)])
    waits.sort()
    return {
        "moves": len(waits),
        "p50 ms": waits[len(waits) // 2],
        "p99 ms": waits[len(waits) * 99 // 100],
        "worst ms": waits[-1],
        "load": os.getloadavg()[0],
    }


def main():
    rows = {}
    with rig.postgres() as cluster:
        for label, nodes, hints in (("one node", 1, 1), ("two nodes", 2, 1), ("no hints", 2, 0)):
            url = create_database(cluster.url)
            if not hints:
                query(url, _LOSE_HINTS)
            with rig.dixit(cluster, nodes=nodes, url=url) as subject:
                rows[label] = asyncio.run(measure(subject.urls))
    rig.print_table(rows, *rows["one node"])


if __name__ == "__main__":
    main()
