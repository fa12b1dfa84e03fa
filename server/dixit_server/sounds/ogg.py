"""Times an Ogg file: Opus by its packets, and Vorbis by its pages' sample counts."""

import struct
from collections.abc import Iterator

from dixit_server.sounds import opus
from dixit_server.sounds.parts import CUT_OFF, NOT_ONLY_AUDIO, Unfit, cut, steps

# Magic and version, flags, sample count, stream, page number and checksum, segments.
_PAGE = struct.Struct("<5sBqI8xB")
_BEGINS_STREAM = 2
_FULL_SEGMENT = 255
_OPUS_HEADERS = 2


def seconds(data: bytes) -> float:
    packets = list(_packets(data))
    head = packets[0][0]
    if head.startswith(b"OpusHead"):
        return sum(opus.packet_seconds(packet) for packet, _ in packets[_OPUS_HEADERS:])
    if head.startswith(b"\x01vorbis"):
        rate: int = struct.unpack_from("<I", head, 12)[0]
        return max(samples for _, samples in packets) / rate
    raise Unfit("must be Ogg with Opus or Vorbis")


def _packets(data: bytes) -> Iterator[tuple[bytes, int]]:
    """Each packet's first segment, with the sample count of the page on which it starts."""
    at, budget, continued = 0, steps(), False
    only_stream = _PAGE.unpack_from(data)[3]
    while at < len(data):
        next(budget)
        magic, flags, samples, stream, segments = _PAGE.unpack_from(data, at)
        if magic != b"OggS\0":
            raise Unfit(CUT_OFF)
        if stream != only_stream or (at and flags & _BEGINS_STREAM):
            raise Unfit(NOT_ONLY_AUDIO)
        sizes = cut(data, at + _PAGE.size, segments)
        at += _PAGE.size + segments
        for size in sizes:
            next(budget)
            segment = cut(data, at, size)
            if not continued:
                yield segment, samples
            at, continued = at + size, size == _FULL_SEGMENT
