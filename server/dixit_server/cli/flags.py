"""Flags that are environment variables too."""

from collections.abc import Callable
from typing import Any

import click


def setting(flag: str, **details: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`--data-dir` is also `DIXIT_DATA_DIR`."""
    variable = "DIXIT_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, show_envvar=True, show_default=True, **details)
