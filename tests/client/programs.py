"""Running a program beside a server that lives in the test's own loop."""

import asyncio
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import asynccontextmanager

from tests.processes import environment


@asynccontextmanager
async def running(*command, stdin=DEVNULL, stdout=PIPE, **variables):
    process = await asyncio.create_subprocess_exec(
        *command, stdin=stdin, stdout=stdout, stderr=PIPE, env=environment(**variables)
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def outcome(process):
    """The exit status, and the rest of the output and of the errors."""
    output, errors = await process.communicate()
    return process.returncode, (output or b"").decode(), errors.decode()


async def run(*command, **variables):
    async with running(*command, **variables) as process:
        return await outcome(process)
