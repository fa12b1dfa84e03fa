"""The one error that the private Postgres raises."""

import re

_COMPLAINT = re.compile(r"\b(?:FATAL|PANIC|error): +(.+)")


class PostgresError(Exception):
    """The private Postgres cannot run. The message is one line, written for the host."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(line.strip() for line in message.splitlines()))


def complaint(output: str) -> str:
    """Pick the line of a Postgres program's output that says why it gave up."""
    if found := _COMPLAINT.search(output):
        return found[1]
    return output.strip().rpartition("\n")[2] or "it gave no reason"
