"""A PNG or JPEG of a drawing as a map of its ink: 0 on the bare ground, 255 where it is black."""

import io
import math

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.datasets.skeleton import Grid

MAX_PIXELS = 25_000_000
WORKING_SIDE = 768
EVEN_GROUND = 12
"""A border whose shade varies less than this, out of 255, is one flat colour."""


def read_ink(data: bytes) -> Grid:
    shades = _shades(_decode(data))
    border = np.concatenate([shades[0], shades[-1], shades[:, 0], shades[:, -1]])
    dark, usual, light = np.percentile(border, [10, 50, 90])
    if light < 100 and np.mean(shades < light + EVEN_GROUND) > 0.6 and shades.max() > light + 100:
        return _against(255 - _shrunk_keeping_light(shades), 255 - usual)  # chalk on a board

    shades = 255 - _shrunk_keeping_light(255 - shades)
    lightest = int(shades.max())
    if light - dark < EVEN_GROUND and usual > 0.75 * lightest:
        return _against(shades, usual)
    return _against(shades, _uneven_ground(shades, lightest))


def _decode(data: bytes) -> Image.Image:
    too_large = f"the picture has more than the limit of {MAX_PIXELS:,} pixels"
    try:
        picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG"))
        picture.draft(None, (WORKING_SIDE, WORKING_SIDE))
        if picture.width * picture.height <= MAX_PIXELS:
            picture.load()
            ImageOps.exif_transpose(picture, in_place=True)
            return picture
    except Image.DecompressionBombError as error:
        raise TooLarge(too_large) from error
    except UnidentifiedImageError as error:
        raise UnreadableFormat("not a PNG or JPEG picture") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise BadInput(f"the picture is damaged or cut short ({error})") from error
    raise TooLarge(too_large)


def _shades(picture: Image.Image) -> Grid:
    """Each pixel's darkest channel, so that yellow ink shows as well as blue. What is transparent is white."""
    if picture.mode.startswith("I"):
        return np.asarray(np.asarray(picture) >> 8, np.uint8)
    if not picture.has_transparency_data and picture.mode in ("1", "L"):
        return np.asarray(picture.convert("L"))
    red, green, blue, alpha = cv2.split(np.asarray(picture.convert("RGBA")))
    shades = cv2.min(cv2.min(red, green), blue)
    on_white: Grid = 255 - cv2.multiply(255 - shades, alpha, scale=1 / 255)
    is_white_cutout = on_white.min() > 230 and alpha.min() < 128
    return 255 - alpha if is_white_cutout else on_white


def _shrunk_keeping_light(shades: Grid) -> Grid:
    """Averaging would fade a hairline in a large picture."""
    factor = math.ceil(max(shades.shape) / WORKING_SIDE)
    if factor == 1:
        return shades
    return cv2.dilate(shades, np.ones((factor, factor), np.uint8), anchor=(0, 0))[::factor, ::factor]


def _uneven_ground(shades: Grid, lightest: int) -> Grid:
    """The paper under a shadow. No shadow is taken to be so dark that a large filled shape could pass for one."""
    reach = max(shades.shape) // 3 | 1
    padded = cv2.copyMakeBorder(cv2.blur(shades, (3, 3)), reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))[reach:-reach, reach:-reach]
    return np.where(paper < 0.4 * lightest, lightest, paper)


def _against(shades: Grid, ground: Grid | float) -> Grid:
    grounds = np.full(shades.shape, ground, np.uint8)
    return cv2.divide(cv2.subtract(grounds, shades), grounds, scale=255)
