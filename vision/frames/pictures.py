"""Still pictures as phones and editors save them, made upright and 8-bit BGR."""

import io
import math
import re
from collections.abc import Sequence
from importlib import import_module
from typing import BinaryIO, cast

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import pillow_heif

from ladon.datasets.errors import TooLarge, UnreadableFormat
from ladon.datasets.tracing.ink_map import PILLOW_DAMAGE
from ladon.vision.frames.decoding_limits import MAX_PICTURE_PIXELS, check_pixels
from ladon.vision.frames.frame import Frame, Image, shrinkage

HEAD = 16
"""How many of a file's first bytes tell a picture from a video."""

_A_FEW_FRAMES = 2**21  # bytes
_FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIF", "AVIF"]

for _plugin in ("Jpeg", "Png", "WebP", "Bmp", "Tiff", "Avif", "Gif"):  # All fifty would take a fifth of a second.
    import_module(f"PIL.{_plugin}ImagePlugin")
pillow_heif.register_heif_opener()


def picture_format(head: bytes, formats: Sequence[str] = _FORMATS) -> str | None:
    """Pillow's name for the still picture that starts with these bytes. A file's name is never trusted."""
    return next((name for name in formats if (accepts := PIL.Image.OPEN[name][1]) and accepts(head)), None)


def is_mjpeg(file: BinaryIO) -> bool:
    """Whether a file is a row of JPEGs, bare or with the headers of a web camera's stream between them.

    A photo may hold a few more JPEGs, such as a thumbnail or a depth map, but they do not begin as it does.
    """
    if not file.seekable():
        return False
    start = file.read(_A_FEW_FRAMES)
    file.seek(0)
    first = re.match(rb"[\s -~]{0,400}(\xff\xd8\xff.{7})", start, re.DOTALL)
    return first is not None and len(re.findall(rb"\xff\xd9[\0\s -~]*" + re.escape(first[1]), start)) >= 2


def decode_picture(data: bytes, *, max_pixels: int = MAX_PICTURE_PIXELS, name: str = "the picture") -> Image:
    """The picture at its full size. The limit is checked on its header, before any memory is spent."""
    return read_picture(io.BytesIO(data), data[:HEAD], name, max_pixels, shrink=False).image


def decode_shrunk(data: bytes, *, name: str = "the picture") -> Frame:
    """The picture no larger than a video's frames, which costs a phone's photo far less than its full size."""
    return read_picture(io.BytesIO(data), data[:HEAD], name, MAX_PICTURE_PIXELS)


def read_picture(file: BinaryIO, head: bytes, name: str, max_pixels: int, *, shrink: bool = True) -> Frame:
    """The picture that starts with the bytes ``head``, as the only frame of a stream."""
    if (kind := picture_format(head, [*_FORMATS, "GIF"])) is None:
        message = f"{name}: not a picture in a format that we read (JPEG, PNG, HEIC, WebP, BMP, TIFF)"
        raise UnreadableFormat(message, code="picture_unreadable")
    try:
        with PIL.Image.open(file, formats=[kind, *_FORMATS]) as picture:
            full_width = picture.width
            scale = shrinkage(*picture.size) if shrink else 1.0
            if scale < 1:  # A JPEG can be decoded straight to a half, a quarter or an eighth. A little under will do.
                picture.draft(None, (math.ceil(0.9 * scale * picture.width), math.ceil(0.9 * scale * picture.height)))
            check_pixels(name, *picture.size, max_pixels)
            drafted = picture.width / full_width
            scale = min(scale, drafted)
            PIL.ImageOps.exif_transpose(picture, in_place=True)
            width, height = (max(1, round(side * scale / drafted)) for side in picture.size)
            image = _to_bgr(_reduced(picture, int(drafted / scale)))
    except TooLarge:
        raise
    except PIL.Image.DecompressionBombError:
        raise TooLarge(f"{name}: more than the limit of {max_pixels:,} pixels", code="picture_too_large") from None
    except PILLOW_DAMAGE as error:
        message = f"{name}: the {kind} picture is damaged or cut short"
        raise UnreadableFormat(message, code="picture_unreadable") from error
    if scale < drafted:
        image = cast(Image, cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA))
    return Frame(image, 0.0, scale)


def _reduced(picture: PIL.Image.Image, factor: int) -> PIL.Image.Image:
    """Before its colours are converted, which holds several copies. Pillow averages only some modes without one."""
    if factor < 2:
        return picture
    if picture.mode in ("L", "RGB", "CMYK") and not picture.has_transparency_data:
        return picture.reduce(factor)
    size = max(1, picture.width // factor), max(1, picture.height // factor)
    return picture.resize(size, PIL.Image.Resampling.NEAREST)


def _to_bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith("I;16"):  # Pillow would clip 16-bit grey, not scale it.
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    if picture.mode != "RGB":
        picture = picture.convert("RGB")
    return cast(Image, cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR))
