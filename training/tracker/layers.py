"""A picture of a finger over a palm, kept in layers so that any finger can be laid over any palm."""

from dataclasses import dataclass

from ladon.models.fingertip import Picture


@dataclass(frozen=True)
class Layers:
    """Each is a canvas, as the tracker keeps one."""

    palm: Picture
    """BGRA, with the colours already multiplied by alpha."""
    hand: Picture
    """The drawing hand, likewise."""
    shade: Picture
    """The share of the palm's light that the hand's shadow takes."""
    tip: complex
    direction: complex
    """From the drawing hand's wrist to its tip."""
    height: float
    """Of the tip over the skin, in palm lengths."""
