"""A PNG or JPEG of a drawing as a map of its ink: 0 on the bare ground, 255 where it is black."""

import io
import math
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.datasets.tracing.skeleton import Grid

MAX_PIXELS = 25_000_000
LONGEST_SIDE = 20_000
WORKING_SIDE = 768
SMALL_SIDE = 384
EVEN_GROUND = 12
"""A border whose shade varies less than this, out of 255, is one flat colour."""

# Pillow reports a damaged file with whichever of these its parser happened to meet.
_PARSER_FAULTS = (SyntaxError, RuntimeError, TypeError, LookupError, AssertionError, struct.error)
PILLOW_DAMAGE = (OSError, ValueError, EOFError, *_PARSER_FAULTS)

_TOO_LARGE = f"the picture has more than the limit of {MAX_PIXELS:,} pixels"
_PIXELS_IN_A_BAND = 250_000


def ink_of_picture(picture: Image.Image) -> Grid:
    shades = _shades(picture)
    border = np.concatenate([shades[0], shades[-1], shades[:, 0], shades[:, -1]])
    dark, usual, light = np.percentile(border, [10, 50, 90])
    if light < 100 and np.mean(shades < light + EVEN_GROUND) > 0.6 and shades.max() > light + 100:
        return _against(255 - _shrunk_keeping_light(shades), 255 - usual)  # chalk on a board

    shades = 255 - _shrunk_keeping_light(255 - shades)
    lightest = int(shades.max())
    if light - dark < EVEN_GROUND and usual > 0.75 * lightest:
        return _against(shades, usual)
    return _against(shades, _uneven_ground(shades, lightest))


def open_picture(data: bytes) -> Image.Image:
    """Only its header is read, and its size checked. A large JPEG will be decoded straight to a smaller size."""
    with _refusing_damage():
        picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
        if max(picture.size) > LONGEST_SIDE:
            raise TooLarge(f"the picture has a side of more than {LONGEST_SIDE:,} pixels", code="picture_too_large")
        picture.draft(None, (WORKING_SIDE, WORKING_SIDE))
    if picture.width * picture.height > MAX_PIXELS:
        raise TooLarge(_TOO_LARGE, code="picture_too_large")
    return picture


def decode(data: bytes) -> Image.Image:
    """Upright."""
    picture = open_picture(data)
    with _refusing_damage():
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
    return picture


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Image.DecompressionBombError as error:
        raise TooLarge(_TOO_LARGE, code="picture_too_large") from error
    except UnidentifiedImageError as error:
        raise UnreadableFormat("not a PNG or JPEG picture", code="picture_unreadable") from error
    except PILLOW_DAMAGE as error:
        raise BadInput(f"the picture is damaged or cut short ({error})", code="picture_unreadable") from error


def _shades(picture: Image.Image) -> Grid:
    """Each pixel's darkest channel, so that yellow ink shows as well as blue. What is transparent is white."""
    if picture.mode.startswith("I"):
        return _by_bands(picture, lambda band: np.asarray(np.asarray(band) >> 8, np.uint8))
    if not picture.has_transparency_data and picture.mode in ("1", "L"):
        return np.asarray(picture.convert("L"))
    on_white = _by_bands(picture, _on_white)
    if on_white.min() <= 230:
        return on_white
    white_cutout = _by_bands(picture, lambda band: 255 - np.asarray(band.convert("RGBA").getchannel("A")))
    return white_cutout if white_cutout.max() > 127 else on_white


def _on_white(picture: Image.Image) -> Grid:
    red, green, blue, alpha = cv2.split(np.asarray(picture.convert("RGBA")))
    return 255 - cv2.multiply(255 - cv2.min(cv2.min(red, green), blue), alpha, scale=1 / 255)


def _by_bands(picture: Image.Image, convert: Callable[[Image.Image], Grid]) -> Grid:
    """Converting a large picture whole would hold several copies of it."""
    converted = np.empty((picture.height, picture.width), np.uint8)
    rows = max(1, _PIXELS_IN_A_BAND // picture.width)
    for top in range(0, picture.height, rows):
        converted[top : top + rows] = convert(picture.crop((0, top, picture.width, min(top + rows, picture.height))))
    return converted


def _shrunk_keeping_light(shades: Grid) -> Grid:
    """Averaging would fade a hairline in a large picture."""
    factor = math.ceil(max(shades.shape) / WORKING_SIDE)
    if factor == 1:
        return shades
    return cv2.dilate(shades, np.ones((factor, factor), np.uint8), anchor=(0, 0))[::factor, ::factor]


def _uneven_ground(shades: Grid, lightest: int) -> Grid:
    """The paper under a shadow. No shadow is taken to be so dark that a large filled shape could pass for one."""
    paper = closed(cv2.blur(shades, (3, 3)), reach=max(shades.shape) // 3 | 1)
    return np.where(paper < 0.4 * lightest, lightest, paper)


def closed(image: Grid, reach: int) -> Grid:
    """The image without whatever is dark and narrower than ``reach``. The edge of a shadow stays in place."""
    padded = cv2.copyMakeBorder(image, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))[reach:-reach, reach:-reach]


def _against(shades: Grid, ground: Grid | float) -> Grid:
    grounds = np.full(shades.shape, ground, np.uint8)
    return cv2.divide(cv2.subtract(grounds, shades), grounds, scale=255)


def small_copy(picture: Image.Image) -> Image.Image:
    """In RGBA. Its pixels are picked and not averaged, so that flat colours stay flat."""
    shrink = max(1.0, max(picture.size) / SMALL_SIDE)
    size = max(1, round(picture.width / shrink)), max(1, round(picture.height / shrink))
    small = picture.resize(size, Image.Resampling.NEAREST)
    return (Image.fromarray(_shades(small)) if small.mode.startswith("I") else small).convert("RGBA")
