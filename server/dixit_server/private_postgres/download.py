"""Install conda-forge's build of Postgres into the cache, once."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from dixit_server.private_postgres import places
from dixit_server.private_postgres.errors import PostgresError
from dixit_server.private_postgres.locks import locked

CHANNEL = "conda-forge"


def download(major: int) -> Path:
    """Give the directory of the programs, fetching them if the cache lacks them."""
    prefix = places.cache_dir() / f"postgres-{major}"
    # A conda prefix has its own path written into it, so it cannot be built aside and renamed.
    complete = prefix / ".complete"
    umask = os.umask(0o022)  # As root, another account runs these programs.
    try:
        if not complete.exists():
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with locked(prefix.with_suffix(".lock")):
                if not complete.exists():
                    _install_afresh(major, prefix)
                    complete.touch()
    except Exception as error:  # Rattler's errors have no common base.
        raise PostgresError(
            f"Postgres {major} is not installed, and downloading it into {prefix} failed; "
            f"install it, or pass --database-url. The cause: {error}"
        ) from error
    finally:
        os.umask(umask)
    return prefix / "bin"


def _install_afresh(major: int, prefix: Path) -> None:
    sys.stderr.write(f"Downloading Postgres {major} from {CHANNEL} into {prefix}, just once.\n")
    scratch = prefix.with_suffix(".download")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(_install(major, prefix, scratch))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


async def _install(major: int, prefix: Path, scratch: Path) -> None:
    import rattler  # Large, and most starts never need it.

    progress = sys.stderr.isatty()
    records = await rattler.solve(
        [CHANNEL],
        [f"postgresql {major}.*"],
        gateway=rattler.Gateway(cache_dir=scratch / "index", show_progress=progress),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        prefix,
        cache_dir=scratch / "packages",
        execute_link_scripts=False,
        show_progress=progress,
    )
