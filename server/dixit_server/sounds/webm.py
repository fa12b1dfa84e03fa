"""Times a WebM file by its blocks: a browser's recording states no duration, and few sizes."""

import struct
from collections.abc import Iterator

from dixit_server.sounds import opus
from dixit_server.sounds.parts import CUT_OFF, NOT_ONLY_AUDIO, Unfit, cut, steps

# EBML, Segment, Info, Tracks, TrackEntry, Cluster and BlockGroup.
_PARENTS = {0x1A45DFA3, 0x18538067, 0x1549A966, 0x1654AE6B, 0xAE, 0x1F43B675, 0xA0}
_BLOCKS = {0xA3, 0xA1}
_DOC_TYPE, _TIMESTAMP_SCALE, _TRACK_TYPE, _CODEC, _TIMESTAMP = 0x4282, 0x2AD7B1, 0x83, 0x86, 0xE7
_AUDIO = 2
_LACING = 0b110


def seconds(data: bytes) -> float:
    tracks: list[int] = []
    times: list[int] = []
    doc_type, codec, scale, cluster, packets = b"", b"", 1_000_000, 0, 0.0
    for element, body in _leaves(data):
        if element in _BLOCKS:
            header = _width(body[0])
            offset, flags = struct.unpack_from(">hB", body, header)
            times.append(cluster + offset)
            if codec == b"A_OPUS" and not flags & _LACING:
                packets += opus.packet_seconds(body[header + 3 : header + 5])
        elif element == _TIMESTAMP:
            cluster = _number(body)
        elif element == _TIMESTAMP_SCALE:
            scale = _number(body)
        elif element == _TRACK_TYPE:
            tracks.append(_number(body))
        elif element == _CODEC:
            codec = body.rstrip(b"\0")
        elif element == _DOC_TYPE:
            doc_type = body.rstrip(b"\0")
    if tracks != [_AUDIO]:
        raise Unfit(NOT_ONLY_AUDIO)
    if doc_type != b"webm" or codec not in (b"A_OPUS", b"A_VORBIS"):
        raise Unfit("must be WebM with Opus or Vorbis")
    return max(packets, (max(times, default=0) - min(times, default=0)) * scale / 1e9)


def _leaves(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Elements in file order. Stepping into a parent needs neither its size nor a stack."""
    at, budget = 0, steps()
    while at < len(data):
        next(budget)
        name = cut(data, at, _width(data[at]))
        at += len(name)
        width = _width(data[at])
        unknown = (1 << 7 * width) - 1
        size = _number(cut(data, at, width)) & unknown
        at += width
        if _number(name) not in _PARENTS:
            yield _number(name), cut(data, at, size)
            at += size
        elif size != unknown and at + size > len(data):
            raise Unfit(CUT_OFF)


def _width(first_byte: int) -> int:
    return 9 - first_byte.bit_length()


def _number(field: bytes) -> int:
    if len(field) > 8:
        raise Unfit(CUT_OFF)
    return int.from_bytes(field, "big")
