"""A take's clip: finding the part of the picture that holds the hands, and cutting all else away."""

import io
from collections.abc import Iterable, Sequence

import numpy as np

from ladon.labelling.kept_clips import write_clip
from ladon.labelling.sittings.takes import Box, Take, TakeFrame
from ladon.vision.drawing import Observation
from ladon.vision.frames.frame import Frame
from ladon.vision.hands.hand import MIDDLE_KNUCKLE, WRIST

_MARGIN = 0.6
"""In palm lengths. The tracker needs some room around a hand to find it again."""
_STRAYS = 5
"""The percentage of frames, on each side, in which a hand may be outside: one that is on its way in, or a false one."""
_SMALLEST_SIDE = 32
_BITS_A_PIXEL_A_SECOND = 9
_MOST_BITS_A_SECOND = 8_000_000


def around_hands(observations: Sequence[Observation], size: tuple[int, int]) -> Box:
    """One box for the whole take, so that the picture stands still. Some observation must have a palm."""
    palms = [observation.palm for observation in observations if observation.palm is not None]
    drawers = [observation.drawer for observation in observations if observation.drawer is not None]
    margin = _MARGIN * float(np.median([np.linalg.norm(palm[WRIST] - palm[MIDDLE_KNUCKLE]) for palm in palms]))
    hands = [np.stack(joints) for joints in (palms, drawers) if joints]
    low = np.min([np.percentile(hand.min(axis=1), _STRAYS, axis=0) for hand in hands], axis=0) - margin
    high = np.max([np.percentile(hand.max(axis=1), 100 - _STRAYS, axis=0) for hand in hands], axis=0) + margin
    whole = np.array(size)
    sides = np.minimum(np.maximum(np.minimum(high, whole) - np.maximum(low, 0), _SMALLEST_SIDE), whole) // 2 * 2
    left, top = np.clip(low, 0, whole - sides).astype(int).tolist()
    return left, top, int(sides[0]), int(sides[1])


def encode_within(frames: Iterable[Frame], box: Box) -> bytes:
    """Fine enough to be tracked again and learned from."""
    left, top, width, height = box
    parts = (Frame(np.ascontiguousarray(f.image[top : top + height, left : left + width]), f.t) for f in frames)
    bit_rate = min(_BITS_A_PIXEL_A_SECOND * width * height, _MOST_BITS_A_SECOND)
    file = io.BytesIO()
    write_clip(parts, file, longest_side=max(width, height), bit_rate=bit_rate)
    return file.getvalue()


def cropped(take: Take) -> Take:
    """The take as it is once its clip has been cut down to ``take.hands``."""
    if take.hands is None:
        return take
    left, top, width, height = take.hands

    def move(at: tuple[float, float]) -> tuple[float, float]:
        return round(at[0] - left, 1), round(at[1] - top, 1)

    def moved(frame: TakeFrame) -> TakeFrame:
        palm, tip = frame.palm_px and [*map(move, frame.palm_px)], frame.tip_px and move(frame.tip_px)
        return frame.model_copy(update={"palm_px": palm, "tip_px": tip})

    changes: dict[str, object] = {"size": (width, height), "hands": None, "tracked": [*map(moved, take.tracked)]}
    if take.corrections and take.frames:
        pins = [pin.model_copy(update={"tip": pin.tip and move(pin.tip)}) for pin in take.corrections.pins]
        changes["corrections"] = take.corrections.model_copy(update={"pins": pins})
        changes["frames"] = [*map(moved, take.frames)]
    return take.model_copy(update=changes)
