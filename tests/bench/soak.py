"""The server's memory while whole games begin and end, for twenty minutes."""

import argparse
from concurrent.futures import ThreadPoolExecutor, wait

from tests.bench import rig
from tests.postgres import create_database, query


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    parser.add_argument("--games", type=int, default=100, help="at once")
    chosen = parser.parse_args()
    load = {"games": chosen.games, "think": 0.5, "endless": False, "seconds": 60 * chosen.minutes}
    with rig.postgres() as cluster, ThreadPoolExecutor(1) as thread:
        url = create_database(cluster.url)
        with rig.dixit(cluster, url=url) as server:
            run, rows = thread.submit(rig.drive, server, cluster, **load), {}
            while not wait([run], timeout=60).done:
                rows[f"minute {len(rows) + 1}"] = {
                    "memory_mb": rig.resident_bytes(server.pids[0]) / 1e6,
                    "games_so_far": query(url, "SELECT count(*) FROM games"),
                }
            rig.print_table(rows, "memory_mb", "games_so_far")
            rig.print_table({"whole run": run.result()}, "actions_per_second", "ack_p99_ms")


if __name__ == "__main__":
    main()
