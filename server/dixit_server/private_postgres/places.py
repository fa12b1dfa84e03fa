"""Where the data and the downloaded programs go unless the host says otherwise."""

import os
import sys
from pathlib import Path

import platformdirs


def is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def default_data_dir() -> Path:
    # Under sudo, HOME may be someone else's, who could not remove what root leaves there.
    return Path("/var/lib/dixit") if is_root() else platformdirs.user_data_path("dixit")


def cache_dir() -> Path:
    # Programs in root's home would be out of reach of the account that runs them.
    return Path("/var/cache/dixit") if is_root() else platformdirs.user_cache_path("dixit")
