"""From a stranger's bytes to a recording that may be stored and served."""

import hmac
import re
import struct
from collections.abc import Callable

from dixit_protocol.v1 import Code, PlayerId
from dixit_server.rules import bounds
from dixit_server.rules.refusal import Refusal
from dixit_server.sounds import mp4, ogg, wav, webm
from dixit_server.sounds.parts import Unfit

# A recorder that is told to stop on time runs over a little, and more on a busy phone.
_SLACK_SECONDS = 1

_FORMATS: tuple[tuple[bytes, str, Callable[[bytes], float]], ...] = (
    (rb"\x1a\x45\xdf\xa3", "audio/webm", webm.seconds),
    (rb"OggS", "audio/ogg", ogg.seconds),
    (rb"RIFF....WAVE", "audio/wav", wav.seconds),
    (rb"....ftyp", "audio/mp4", mp4.seconds),
)


def checked_media_type(content: bytes) -> str:
    """The type to serve a recording as. Raises Refusal if it will not do as a clue."""
    if len(content) > bounds.SOUND_BYTES:
        raise Refusal(Code.TOO_LARGE, f"A recording may have {bounds.SOUND_BYTES} bytes.")
    media_type, seconds = measure(content)
    if seconds > bounds.SOUND_SECONDS + _SLACK_SECONDS:
        message = f"A recording may last {bounds.SOUND_SECONDS} s, not {seconds:.1f} s."
        raise Refusal(Code.BAD_SOUND, message)
    return media_type


def measure(content: bytes) -> tuple[str, float]:
    """A recording's media type and its length in seconds. No audio is decoded."""
    for opening, media_type, seconds_of in _FORMATS:
        if re.match(opening, content, re.DOTALL):
            try:
                seconds = seconds_of(content)
            except Unfit as error:
                raise _unusable(str(error)) from error
            except (struct.error, IndexError, ZeroDivisionError) as error:
                raise _unusable("is damaged") from error
            if seconds <= 0:
                raise _unusable("is empty")
            return media_type, seconds
    raise Refusal(Code.BAD_SOUND, "Send a WebM, Ogg, MP4 or WAV recording as the whole body.")


def sound_id(seed: str, player: PlayerId, round_: int, content: bytes) -> str:
    """The same for a retry on any node, and unguessable while the game's seed is secret."""
    message = f"sound:{round_}:{player}:".encode() + content
    return hmac.digest(seed.encode(), message, "sha256").hex()[:32]


def is_sound_id(typed: str) -> bool:
    return re.fullmatch("[0-9a-f]{32}", typed) is not None


def _unusable(fault: str) -> Refusal:
    return Refusal(Code.BAD_SOUND, f"That recording {fault}. Record it again.")
