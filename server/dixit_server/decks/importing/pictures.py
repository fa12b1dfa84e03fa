"""Any picture, made into a card: upright, in sRGB, two by three, and free of metadata."""

import io
import re
import sys
import threading
import warnings
from contextlib import nullcontext, suppress
from typing import IO

from PIL import ExifTags, Image, ImageCms, ImageFilter, ImageOps, ImageStat

from dixit_server.decks.importing import limits
from dixit_server.decks.importing.limits import Unreadable
from dixit_server.decks.webp import IMAGE_SIZE, encode_card

if sys.version_info >= (3, 15):
    from pillow_heif import register_heif_opener
else:
    from pi_heif import register_heif_opener

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns at this size and refuses at twice it. It also warns of metadata, which is dropped.
Image.MAX_IMAGE_PIXELS = limits.PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")

HEAD_BYTES = 512
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")
_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|....ftyp(avi[fs]|he[iv][cxms]|m[is]f1)", re.DOTALL
)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# Enough for a phone's upright 3:4 or 9:16 to fill the card.
_MOST_CROPPED = 0.16
# Above this many pixels, pictures are decoded one at a time.
_HEAVY = 25_000_000
_heavy_turn = threading.Lock()


def check_signature(head: bytes) -> None:
    """Raise Unreadable unless a file's first bytes are those of a picture that can be read."""
    if _SIGNATURE.match(head):
        return
    if not head:
        raise Unreadable("empty")
    if b"<svg" in head.lower():
        raise Unreadable("SVG is not accepted; export it as PNG")
    if head.startswith(b"PK"):
        raise Unreadable("an archive or a document; unpack a zip, and save a spreadsheet as CSV")
    raise Unreadable("not a JPEG, PNG, WebP, GIF, AVIF or HEIC picture")


def card_files(content: IO[bytes]) -> tuple[bytes, bytes]:
    """A card's image and thumbnail. Raises Unreadable."""
    try:
        picture = _read(content)
    except Unreadable:
        raise
    except Image.DecompressionBombError as error:
        raise Unreadable(f"over {limits.JPEG_PIXELS // 10**6} megapixels") from error
    except MemoryError as error:
        raise Unreadable("too large for this machine's memory") from error
    except Exception as error:  # Decoders have no common error for bad data.
        raise Unreadable("damaged or incomplete") from error
    return encode_card(_framed(picture), effort=2)


def _read(content: IO[bytes]) -> Image.Image:
    """The picture in RGB and upright, at the size that it will have on the card."""
    with Image.open(content, formats=_FORMATS) as source:
        most = limits.JPEG_PIXELS if source.format in ("JPEG", "MPO") else limits.PIXELS
        if source.width * source.height > most:
            raise Unreadable(f"over {most // 10**6} megapixels")
        # Only a JPEG heeds a draft. Whichever way up it is, this leaves enough to fill the card.
        source.draft(None, (IMAGE_SIZE[0], IMAGE_SIZE[0]))
        with _heavy_turn if source.width * source.height > _HEAVY else nullcontext():
            source.load()
            orientation, profile = _orientation(source), source.info.get("icc_profile")
            size = _scaled(source.size, sideways=orientation >= 5)
            picture = _resizable(source).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
            source.close()
    if orientation in _UPRIGHT:
        picture = picture.transpose(_UPRIGHT[orientation])
    if picture.mode not in ("RGBA", "LA"):
        return _in_srgb(picture, profile)
    return _backed(_in_srgb(picture.convert(picture.mode[:-1]), profile), picture.getchannel("A"))


def _orientation(source: Image.Image) -> int:
    with suppress(Exception):  # Broken metadata is no reason to lose a picture.
        return int(source.getexif().get(ExifTags.Base.Orientation, 1))
    return 1


def _scaled(size: tuple[int, int], *, sideways: bool) -> tuple[int, int]:
    """The size that covers the card if little would be cropped, or else that fits within it."""
    frame = IMAGE_SIZE[::-1] if sideways else IMAGE_SIZE
    within, covering = sorted((frame[0] / size[0], frame[1] / size[1]))
    scale = covering if within / covering >= 1 - _MOST_CROPPED else within
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _resizable(source: Image.Image) -> Image.Image:
    """The picture in a mode with 8 bits a channel, and any transparency in a channel of its own."""
    if source.mode.startswith("I"):
        # A plain conversion would clip 16-bit greys to white.
        return source.point(lambda grey: grey / 257).convert("L")
    if source.mode in ("RGBA", "LA"):
        return source
    if source.has_transparency_data:
        return source.convert("RGBA")
    return source if source.mode in ("RGB", "L", "CMYK") else source.convert("RGB")


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            own, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            if converted := ImageCms.profileToProfile(picture, own, srgb, outputMode="RGB"):
                return converted
    return picture.convert("RGB")


def _backed(picture: Image.Image, opacity: Image.Image) -> Image.Image:
    """On white, unless it is drawn in white."""
    pale = opacity.getbbox() and ImageStat.Stat(picture.convert("L"), opacity).mean[0] > 235
    backing = Image.new("RGB", picture.size, "#333" if pale else "white")
    return Image.composite(picture, backing, opacity)


def _framed(picture: Image.Image) -> Image.Image:
    """Centred on a new image, which so inherits no metadata, over a dim blur of itself."""
    width, height = IMAGE_SIZE
    card = Image.new("RGB", IMAGE_SIZE)
    if picture.width < width or picture.height < height:
        blur = ImageOps.fit(picture, (40, 60)).filter(ImageFilter.GaussianBlur(3))
        dim = blur.point(lambda level: level * 0.7)
        card.paste(dim.resize(IMAGE_SIZE, Image.Resampling.BILINEAR))
    card.paste(picture, ((width - picture.width) // 2, (height - picture.height) // 2))
    return card
