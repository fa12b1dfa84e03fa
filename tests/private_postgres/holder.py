"""A process that uses a private Postgres until its input ends, as `dixit serve` would."""

import argparse
import asyncio
import concurrent.futures.thread  # noqa: F401
import os
import signal
import sys
from pathlib import Path

import platformdirs.unix  # noqa: F401

from dixit_server.private_postgres import (
    PostgresError,
    places,
    private_postgres,
    programs,
    sharing,  # noqa: F401
)

ORDINARY_UID = 1  # Every Unix has this account, and it is not the one that root falls back on.


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--programs", type=Path)
    parser.add_argument("--ordinary", action="store_true", help="give up root first")
    parser.add_argument("--cache", type=Path, help="see no installed Postgres; download to here")
    options = parser.parse_args()

    os.umask(0o077)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if options.cache:
        import rattler  # noqa: F401

        programs.installed = list
        places.cache_dir = lambda: options.cache
    # Everything is imported by now, for Python itself may live where only root can read.
    if options.ordinary and os.geteuid() == 0:
        asyncio.run(asyncio.sleep(0))
        os.setgroups([])
        os.setgid(ORDINARY_UID)
        os.setuid(ORDINARY_UID)
        os.environ["HOME"] = str(options.data_dir)
        os.chdir("/")

    try:
        with private_postgres(options.data_dir, options.programs) as url:
            try:
                print(url, flush=True)
                sys.stdin.read()
            except KeyboardInterrupt:
                print("draining", flush=True)
                sys.stdin.read()
    except PostgresError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
