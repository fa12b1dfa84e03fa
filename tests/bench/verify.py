"""Time the verifying of records from the usual length to the longest there can be.

Run it as: python -m tests.bench.verify
"""

import io
import time

from dixit_protocol import v1
from dixit_server.records.verifying import verify
from dixit_server.records.writing import write_record
from tests.rules.stories import started

# Six players and the classic deck make 8 rounds.
ROUNDS = (8, 80, 800, 4000)


def record_of(rounds):
    """Nobody votes after the first 400 rounds, so that no score can end the game early."""
    table = started(6, reshuffle=True, target_score=1000)
    while table.round <= rounds and table.game.ending is None:
        table.tell()
        table.play()
        if table.round <= 400:
            table.finish_round()
        else:
            table.move_on()
    if table.game.ending is None:
        table.do("ann", v1.EndGame())
    return write_record(table.entries)


def cpu_seconds(record):
    began = time.process_time()
    verify(io.BytesIO(record))
    return time.process_time() - began


def main():
    print("rounds  events      KB  CPU ms  µs an event")
    for rounds in ROUNDS:
        record = record_of(rounds)
        events, best = record.count(b"\n") - 1, min(cpu_seconds(record) for _ in range(5))
        size, each = len(record) / 1000, best / events * 1e6
        print(f"{rounds:6}  {events:6}  {size:6.0f}  {best * 1000:6.0f}  {each:11.0f}")


if __name__ == "__main__":
    main()
