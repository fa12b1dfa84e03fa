"""Judging a recording by its content, whoever wrote it and however it was damaged."""

import struct
from contextlib import suppress
from random import Random

import pytest

from dixit_protocol.v1 import Code
from dixit_server.rules import bounds
from dixit_server.rules.refusal import Refusal
from dixit_server.sounds.recording import checked_media_type, measure
from tests.sounds.recordings import sample, wav

SHORT = [
    *("chromium-short.webm", "chromium-short.mp4", "firefox-short.webm", "firefox-short.ogg"),
    *("opus-short.webm", "opus-short.ogg", "vorbis-short.webm", "vorbis-short.ogg"),
    *("aac-short.mp4", "fragments-short.mp4"),
]


def complaint(content):
    with pytest.raises(Refusal) as refused:
        checked_media_type(content)
    assert refused.value.code == Code.BAD_SOUND
    return refused.value.message


@pytest.mark.parametrize("name", SHORT)
def test_a_short_recording_is_taken_and_a_long_one_refused(name):
    short, long = sample(name), sample(name.replace("short", "long"))
    assert checked_media_type(short) == f"audio/{name.split('.')[1]}"
    assert measure(short)[1] == pytest.approx(2, abs=0.3)
    assert measure(long)[1] == pytest.approx(18, abs=0.3)
    assert "may last 15 s" in complaint(long)


def test_a_recorder_may_stop_up_to_a_second_late():
    assert checked_media_type(wav(16)) == "audio/wav"
    assert "not 16.1 s" in complaint(wav(16.1))


def test_a_wav_from_a_pipe_runs_to_the_end_of_the_file():
    assert measure(sample("piped.wav")) == ("audio/wav", pytest.approx(0.1))


@pytest.mark.parametrize("name", ["video.webm", "video.ogg", "video.mp4"])
def test_video_is_refused(name):
    assert "one audio track" in complaint(sample(name))


def test_other_codings_are_refused_with_those_that_would_do():
    assert "uncompressed" in complaint(sample("adpcm.wav"))
    assert "Opus or Vorbis" in complaint(sample("flac.ogg"))
    assert "Opus or Vorbis" in complaint(sample("opus-short.webm").replace(b"A_OPUS", b"A_FLAC"))
    assert "AAC or Opus" in complaint(sample("aac-short.mp4").replace(b"mp4a", b"alac"))
    assert "WebM, Ogg, MP4 or WAV" in complaint(b"ID3\x04" + bytes(100))


def test_a_header_that_understates_the_length_is_not_believed():
    fast = wav(20)[:28] + struct.pack("<I", 10**6) + wav(20)[32:]
    assert "not 20.0 s" in complaint(fast)
    scale = b"\x2a\xd7\xb1\x83"
    webm = sample("opus-long.webm")
    assert scale + b"\x0f" in webm
    assert "not 18.1 s" in complaint(webm.replace(scale + b"\x0f", scale + b"\x00"))


def test_recordings_joined_end_to_end_are_refused():
    for name in ("chromium-short.webm", "vorbis-short.ogg", "aac-short.mp4"):
        assert "one audio track" in complaint(sample(name) * 2)


def test_a_recording_of_nothing_is_refused():
    webm = sample("chromium-short.webm")
    assert "empty" in complaint(webm[: webm.index(b"\x1f\x43\xb6\x75")])
    assert "empty" in complaint(wav(0))


@pytest.mark.parametrize("name", SHORT)
def test_a_cut_off_file_is_refused_unless_what_is_left_is_whole(name):
    content, lengths = sample(name), []
    for size in range(0, len(content), 3):
        with suppress(Refusal):
            lengths.append(measure(content[:size])[1])
    assert lengths == sorted(lengths)
    assert len(lengths) < len(content) / 3 / 10
    assert all(length <= measure(content)[1] for length in lengths)


@pytest.mark.parametrize("name", [*SHORT, "piped.wav"])
def test_a_mangled_file_is_timed_or_refused_and_nothing_else(name):
    chance, codes = Random(name), set()
    for _ in range(400):
        content = bytearray(sample(name))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(chance.choice([64, 700, len(content)]))
            junk = chance.choice([b"", b"\0" * 4, b"\xff" * 4, b"\0\0\0\1", chance.randbytes(1)])
            content[at : at + (len(junk) or 5)] = junk
        try:
            assert checked_media_type(bytes(content)).startswith("audio/")
        except Refusal as refusal:
            codes.add(refusal.code)
    assert codes == {Code.BAD_SOUND}


@pytest.mark.parametrize(
    ("opening", "part"),
    [
        (b"\x1a\x45\xdf\xa3\x80", b"\xec\x80"),
        (b"", b"OggS" + bytes(22) + b"\xff" + bytes(255)),
        (b"\0\0\0\x08ftyp", b"\0\0\0\x08moov"),
        (b"RIFF\0\0\0\0WAVE", b"junk\0\0\0\0"),
    ],
    ids=["webm", "ogg", "mp4", "wav"],
)
def test_reading_stops_in_a_file_of_countless_tiny_parts(opening, part):
    assert "too many parts" in complaint((opening + part * 300_000)[: bounds.SOUND_BYTES])
