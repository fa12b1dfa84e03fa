"""A seat in a file, so that a program can be restarted without losing it."""

import os
import tempfile
from pathlib import Path

from dixit_client._errors import BadFile
from dixit_protocol.v1 import ProtocolError, Seat, decode, encode


def save_seat(seat: Seat, path: str | os.PathLike[str]) -> None:
    """Write a file that only its owner can read. A crash leaves the old file or the new one."""
    target = Path(path)
    try:
        handle, draft = tempfile.mkstemp(prefix=".seat-", dir=target.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(encode(seat) + b"\n")
                file.flush()
                os.fsync(handle)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise BadFile(f"Cannot save the seat in {target}: {error.strerror}.") from error


def load_seat(path: str | os.PathLike[str]) -> Seat:
    """Read what `save_seat` wrote."""
    try:
        return decode(Path(path).read_bytes(), Seat)
    except OSError as error:
        raise BadFile(f"Cannot read the seat in {path}: {error.strerror}.") from error
    except ProtocolError:
        raise BadFile(f"{path} is not a saved seat.") from None
