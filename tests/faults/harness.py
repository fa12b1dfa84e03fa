"""One bounded run: play under faults, let every game finish, and gather the evidence."""

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass

import asyncpg
import msgspec

from dixit_client import Client
from tests.faults.checker import Evidence
from tests.faults.nemesis import KINDS, Nemesis
from tests.faults.players import Players
from tests.faults.stage import open_stage
from tests.faults.tapes import conversation


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The seed fixes the order of faults and the shape of games. Timing is the machine's."""

    seed: int = 1
    # The faults stop once there have been this many, one of each kind, and this many acks.
    faults: int = 1000
    commands: int = 100_000
    # Seconds before they stop regardless, and then for the games to finish.
    most_seconds: float = 1300
    settling: float = 120
    nodes: int = 3
    tables: int = 80
    target_score: int = 30
    # A player's longest pause, and their chance of a chat message before a move.
    thinking: float = 0.5
    chatter: float = 0.25
    kinds: tuple[str, ...] = KINDS
    # Scales the rests between faults.
    rest: float = 1
    # The longest freeze or stall: beyond what a node or a client will wait.
    longest: float = 6
    client_timeout: float = 2
    plant: str | None = None


@dataclass
class Outcome:
    evidence: Evidence
    faults: Counter
    acknowledged: int
    # Whether the faults stopped because the plan was met, and not because time ran out.
    complete: bool
    # What the nodes logged as their own failures.
    complaints: list[str]


async def run(postgres, plan, report=lambda _line: None):
    async with (
        open_stage(postgres, plan) as stage,
        Client(stage.front.url, patience=3600) as client,
    ):
        # Shortened only now, since a client gives up on a server that it has never reached.
        client._http.timeout = plan.client_timeout
        players, nemesis = Players(client, plan), Nemesis(stage, plan)
        give_up = time.monotonic() + plan.most_seconds

        def complete():
            faults = nemesis.happened
            many = faults.total() >= plan.faults and players.acknowledged >= plan.commands
            return many and len(faults) == len(plan.kinds)

        async with asyncio.TaskGroup() as tasks:
            breaking = tasks.create_task(
                nemesis.run(lambda: complete() or time.monotonic() > give_up)
            )
            playing = tasks.create_task(players.run(breaking.done))
            while not (await asyncio.wait([breaking], timeout=30))[0]:
                report(f"{nemesis.happened.total()} faults, {players.acknowledged} commands")
            met = complete()
            await asyncio.wait([playing], timeout=plan.settling)
            playing.cancel()

        finished = [story.game for story in players.stories if story.trouble is None]
        evidence = Evidence(
            players.stories,
            await _logs(postgres.url),
            {game: await _record(client, game) for game in finished},
            lambda: filter(None, map(conversation, stage.tapes)),
        )
        complaints = [line for node in stage.nodes for line in _complaints(node.output)]
        return Outcome(evidence, nemesis.happened, players.acknowledged, met, complaints)


async def _record(client, game):
    return await client._http.fetch(client._http.url(f"v1/games/{game}/record"))


async def _logs(url):
    logs, connection = defaultdict(list), await asyncpg.connect(url)
    try:
        columns = "game_id, seq, at, event::text, player, command_id"
        for row in await connection.fetch(f"SELECT {columns} FROM events ORDER BY game_id, seq"):
            logs[row["game_id"]].append(dict(row, event=msgspec.json.decode(row["event"])))
    finally:
        await connection.close()
    return dict(logs)


def _complaints(output):
    """An outage is worth an error in the log. Nothing else in a run is."""
    for line in output.splitlines():
        if line.startswith("Traceback"):
            yield line
        with suppress(msgspec.DecodeError):
            logged = msgspec.json.decode(line, type=dict)
            if logged["level"] != "info" and logged["event"] != "database_unavailable":
                yield line
