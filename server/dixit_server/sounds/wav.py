"""Times a WAV file by the size of its samples."""

import struct

from dixit_server.sounds.parts import Unfit, cut, steps

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
# A program that writes to a pipe cannot go back to fill in the size, and leaves 0 or a huge one.
_HUGE = 0x7FFF0000


def seconds(data: bytes) -> float:
    at, budget, bytes_per_second = 12, steps(), 0
    while True:
        next(budget)
        name, size = struct.unpack_from("<4sI", data, at)
        at += 8
        if name == b"data":
            samples = cut(data, at, size) if 0 < size < _HUGE else data[at:]
            return len(samples) / bytes_per_second
        if name == b"fmt ":
            bytes_per_second = _bytes_per_second(cut(data, at, size))
        at += size + size % 2


def _bytes_per_second(format_: bytes) -> int:
    """Worked out as a player would, since the rate that the header states binds nobody."""
    coding, channels, rate, bits = struct.unpack_from("<HHI6xH", format_)
    if coding == _EXTENSIBLE:
        [coding] = struct.unpack_from("<H", format_, 24)
    if coding not in (_PCM, _FLOAT):
        raise Unfit("must be uncompressed WAV")
    return int(channels * rate * (bits // 8))
