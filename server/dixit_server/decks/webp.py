"""The two WebP files that stand for a card."""

import io

from PIL import Image

IMAGE_SIZE = (800, 1200)
THUMBNAIL_SIZE = (300, 450)
MAX_BYTES = 100_000


def encode_card(card: Image.Image, *, effort: int) -> tuple[bytes, bytes]:
    """The image and thumbnail of an RGB picture of IMAGE_SIZE. `effort` runs from 0 to 6."""
    small = card.resize(THUMBNAIL_SIZE, Image.Resampling.LANCZOS)
    return _encode(card, effort), _encode(small, effort)


def _encode(picture: Image.Image, effort: int) -> bytes:
    """The best of a few qualities that fits in MAX_BYTES, or else the lowest of them."""
    for quality in (80, 65, 45):
        file = io.BytesIO()
        picture.save(file, "WEBP", quality=quality, method=effort, exif=b"", icc_profile=b"")
        if file.tell() < MAX_BYTES:
            break
    return file.getvalue()
