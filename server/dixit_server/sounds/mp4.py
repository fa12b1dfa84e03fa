"""Times an MP4 file by its samples, whether they are listed in one table or in fragments."""

import struct
from collections import defaultdict
from collections.abc import Iterator

from dixit_server.sounds.parts import CUT_OFF, NOT_ONLY_AUDIO, Unfit, cut, steps

_PARENTS = {b"moov", b"trak", b"mdia", b"minf", b"stbl", b"mvex", b"moof", b"traf"}


def seconds(data: bytes) -> float:
    boxes = list(_leaves(data))
    named = defaultdict[bytes, list[bytes]](list)
    for name, body in boxes:
        named[name].append(body)
    if [handler[8:12] for handler in named[b"hdlr"]] != [b"soun"]:
        raise Unfit(NOT_ONLY_AUDIO)
    if named[b"stsd"][0][12:16] not in (b"mp4a", b"Opus"):
        raise Unfit("must be MP4 with AAC or Opus")
    if not any(named[b"mdat"]):
        raise Unfit(CUT_OFF)
    header = named[b"mdhd"][0]
    return _ticks(boxes) / _word(header, 20 if header[0] else 12)


def _ticks(boxes: list[tuple[bytes, bytes]]) -> int:
    ticks = track_default = default = 0
    origin = None
    for name, body in boxes:
        if name == b"stts":
            runs = struct.iter_unpack(">II", cut(body, 8, 8 * _word(body, 4)))
            ticks += sum(count * each for count, each in runs)
        elif name == b"trex":
            track_default = _word(body, 12)
        elif name == b"tfhd":
            flags = _word(body, 0)
            skipped = 8 * bool(flags & 1) + 4 * bool(flags & 2)
            default = _word(body, 8 + skipped) if flags & 8 else track_default
        elif name == b"tfdt":
            start = int.from_bytes(cut(body, 4, 8 if body[0] else 4), "big")
            origin = start - ticks if origin is None else origin
            ticks = max(ticks, start - origin)
        elif name == b"trun":
            ticks += _run_ticks(body, default)
    return ticks


def _run_ticks(run: bytes, default: int) -> int:
    """Flags say which fields are there: two ahead of the samples, and four in each of them."""
    flags, count = _word(run, 0), _word(run, 4)
    if not flags & 0x100:
        return count * default
    stride = 4 * (flags & 0xF00).bit_count()
    samples = cut(run, 8 + 4 * (flags & 0b101).bit_count(), count * stride)
    return sum(ticks for (ticks,) in struct.iter_unpack(f">I{stride - 4}x", samples))


def _leaves(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at, budget = 0, steps()
    while at < len(data):
        next(budget)
        (size, name), header = struct.unpack_from(">I4s", data, at), 8
        if size == 1:
            (size,), header = struct.unpack_from(">Q", data, at + 8), 16
        size = size or len(data) - at
        if not header <= size <= len(data) - at:
            raise Unfit(CUT_OFF)
        if name in _PARENTS:
            at += header
        else:
            yield name, data[at + header : at + size]
            at += size


def _word(body: bytes, at: int) -> int:
    return int.from_bytes(cut(body, at, 4), "big")
