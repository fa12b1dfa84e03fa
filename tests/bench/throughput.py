"""CPU, latency and bytes for each action, beside other game servers, in interleaved runs."""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.bench import rig
from tests.bench.chart import bar_chart
from tests.postgres import create_database, query

OURS = "Dixit on Postgres"
OTHER = "The other checkout"


def subjects(cluster, beside):
    """For each name: how to start it, the Postgres that it uses, and the driver's options."""
    other = {OTHER: (lambda: rig.dixit(cluster, checkout=beside), cluster, {})} if beside else {}
    return {
        OURS: (lambda: rig.dixit(cluster), cluster, {}),
        **other,
        "Dixit, with views": (lambda: rig.dixit(cluster), cluster, {"views": True}),
        "Dixit, two nodes": (lambda: rig.dixit(cluster, nodes=2), cluster, {}),
        "boardgame.io on Postgres": (
            lambda: rig.peer("boardgame", create_database(cluster.url)),
            cluster,
            {},
        ),
        "boardgame.io in memory": (lambda: rig.peer("boardgame"), None, {}),
        "Colyseus in memory": (lambda: rig.peer("colyseus"), None, {}),
        "Colyseus, patches batched": (lambda: rig.peer("colyseus", "batched"), None, {}),
        "Bare aiohttp relay": (lambda: rig.peer("relay"), None, {}),
    }


def measure(cluster, games, chosen):
    load = {"games": games, "seconds": chosen.seconds}
    if games == 1:
        # It would run out of rounds, so enough successors for 30,000 actions a second are joined.
        load |= {"rounds": 100, "prepared": round(28 * (2 + chosen.seconds))}
    runs = defaultdict(list)
    for _ in range(chosen.runs):
        for name, (start, database, options) in subjects(cluster, chosen.beside).items():
            if name in (OURS, OTHER) or any(word in name for word in chosen.only):
                query(cluster.url, "CHECKPOINT")
                with start() as subject:
                    runs[name].append(rig.drive(subject, database, **load, **options))
                print(games, name, json.dumps(runs[name][-1]), file=sys.stderr)
    for figures in runs.values():
        for theirs, ours in zip(figures, runs[OURS], strict=True):
            theirs["cpu_ratio"] = theirs["cpu_us"] / ours["cpu_us"]
    return {
        name: {column: median(run[column] for run in figures) for column in figures[0]}
        for name, figures in runs.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[1, 50, 300])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument(
        "--only", nargs="*", default=[""], help="words in the names to compare with"
    )
    parser.add_argument("--beside", type=Path, help="another checkout to compare with")
    parser.add_argument("--chart", type=Path, help="where to draw the CPU figures at 50 games")
    chosen = parser.parse_args()
    with rig.postgres() as cluster:
        for games in chosen.games:
            medians = measure(cluster, games, chosen)
            print(f"\nGames at once: {games}")
            rig.print_table(
                medians,
                *("cpu_us", "cpu_ratio", "postgres_us", "actions_per_second"),
                *("ack_p50_ms", "ack_p99_ms", "bytes", "join_cpu_us", "driver_us"),
            )
            if chosen.chart and games == 50:
                chosen.chart.write_text(bar_chart({n: f["cpu_us"] for n, f in medians.items()}))


if __name__ == "__main__":
    main()
