"""`python -m tests.faults.plants NAME serve ...` runs a server with a bug to be found."""

import asyncio
import sys

from dixit_server.cli.main import main
from dixit_server.history.draft import Draft
from dixit_server.live.game import LiveGame
from dixit_server.store.appender import Appender


def early_ack():
    """Answer as soon as the append is queued. With no faults, a lone node gets away with it."""
    append, read, unsettled = Appender.append, LiveGame._read, {}

    async def settled(game):
        if game in unsettled:
            await asyncio.gather(unsettled.pop(game), return_exceptions=True)

    async def hopeful_append(self, expected, head, rows):
        await settled(head.game.id)
        unsettled[head.game.id] = append(self, expected, head, rows)
        return True

    async def patient_read(self):
        await settled(self.id)
        return await read(self)

    Appender.append, LiveGame._read = hopeful_append, patient_read


def no_deduplication():
    Draft.ack_for = lambda _self, _command: None


PLANTS = {"early-ack": early_ack, "no-deduplication": no_deduplication}

if __name__ == "__main__":
    PLANTS[sys.argv.pop(1)]()
    main()
