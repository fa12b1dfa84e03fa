"""The last line of a backup, which says what it holds and shows whether it is whole.

Before it comes pg_dump's custom archive, which has no checksum over its SQL. pg_restore never
reads past the archive's end, so a backup is still an ordinary dump.
"""

import hashlib
import os
import re
from typing import BinaryIO

import msgspec

from dixit_server.backups.errors import BackupError

_ARCHIVE = b"PGDMP"
_TRAILER = re.compile(rb"\ndixit-backup (\{[^\n]*\}) ([0-9a-f]{64})\n\Z")
_LONGEST_TRAILER = 4096
_CHUNK = 1 << 20


class Contents(msgspec.Struct, frozen=True):
    schema: int
    postgres: int
    games: int
    made: str


def add_trailer(file: BinaryIO, contents: Contents) -> None:
    file.seek(0, os.SEEK_END)
    file.write(b"\ndixit-backup %s " % msgspec.json.encode(contents))
    file.write(b"%s\n" % _digest(file, file.tell()))


def has_trailer(file: BinaryIO) -> bool:
    return _find_trailer(file) is not None


def checked_contents(file: BinaryIO) -> Contents:
    found = _find_trailer(file)
    if found is None:
        file.seek(0)
        if file.read(len(_ARCHIVE)) == _ARCHIVE:
            raise BackupError("The backup is cut short, or was not made by `dixit backup`.")
        raise BackupError("That file is not a backup made by `dixit backup`.")
    if _digest(file, file.seek(-len(found[2]) - 1, os.SEEK_END)) != found[2]:
        raise BackupError("The backup is damaged: its checksum does not match.")
    try:
        return msgspec.json.decode(found[1], type=Contents)
    except msgspec.DecodeError as error:
        raise BackupError("The backup is from a newer release. Upgrade dixit-server.") from error


def _find_trailer(file: BinaryIO) -> re.Match[bytes] | None:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _LONGEST_TRAILER))
    return _TRAILER.search(file.read(_LONGEST_TRAILER))


def _digest(file: BinaryIO, size: int) -> bytes:
    digest = hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(_CHUNK, size - file.tell())):
        digest.update(chunk)
    return digest.hexdigest().encode()
