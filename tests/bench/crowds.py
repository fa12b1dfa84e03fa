"""Many sockets at a human pace, and many spectators of one game."""

from tests.bench import rig


def main():
    with rig.postgres() as cluster:
        rows = {}
        for sockets in (1_000, 10_000):
            with rig.dixit(cluster) as server:
                pace = {"think": 5, "warmUp": 20, "seconds": 30}
                rows[f"{sockets:,} sockets"] = rig.drive(
                    server, cluster, games=-(-sockets // 6), **pace
                )
        rig.print_table(rows, "actions_per_second", "kb_per_socket", "ack_p50_ms", "ack_p99_ms")

        rows = {}
        for spectators in (0, 200, 2_000):
            with rig.dixit(cluster) as server:
                others = {"games": 50, "think": 0.5, "warmUp": 5, "seconds": 25}
                rows[f"{spectators:,} spectators"] = rig.drive(
                    server, spectators=spectators, **others
                )
        rig.print_table(
            rows, "last_spectator_p50_ms", "last_spectator_p99_ms", "ack_p50_ms", "ack_p99_ms"
        )


if __name__ == "__main__":
    main()
