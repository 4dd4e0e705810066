"""How much of a stranger's video or picture we are willing to decode."""

from dataclasses import dataclass

from ladon.datasets.errors import TooLarge

MAX_PICTURE_PIXELS = 52_000_000
"""A little over a phone's 50-megapixel photo."""
LONGEST_SIDE = 20_000
"""Over a phone's panorama, and under the 32,767 that OpenCV can warp."""


@dataclass(frozen=True)
class Limits:
    """The defaults are well above real use: ten minutes at 120 frames a second, and over 5K."""

    seconds: float = 600
    pixels: int = 17_000_000
    """In one frame of a video."""
    frames: int = 72_000
    picture_pixels: int = MAX_PICTURE_PIXELS

    def check_length(self, name: str, seconds: float, frames: int) -> None:
        if seconds > self.seconds:
            raise TooLarge(f"{name}: the video is longer than the limit of {self.seconds:g} seconds")
        if frames > self.frames:
            raise TooLarge(f"{name}: the video has more than the limit of {self.frames:,} frames")


def check_pixels(name: str, width: int, height: int, most: int) -> None:
    if width * height > most:
        message = f"{name}: {width} x {height} is more than the limit of {most:,} pixels"
        raise TooLarge(message, code="picture_too_large")
    if max(width, height) > LONGEST_SIDE:
        message = f"{name}: {width} x {height} has a side longer than the limit of {LONGEST_SIDE:,} pixels"
        raise TooLarge(message, code="picture_too_large")
