"""Recordings to test with. samples/README.md says how each was made."""

import io
import wave
from pathlib import Path

FOLDER = Path(__file__).with_name("samples")


def sample(name):
    return (FOLDER / name).read_bytes()


def wav(seconds=0.1, *, level=0):
    """A WAV file, which differs for each `level`."""
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(bytes([level]) * round(8000 * seconds))
    return file.getvalue()
