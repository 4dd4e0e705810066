"""The ``frames`` of a labelled clip's JSON: what the renderer knew, or a person marked, in each frame."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ladon.datasets.errors import BadInput
from ladon.vision.frames.crops import Points
from ladon.vision.hands.hand import INDEX_TIP


@dataclass(frozen=True)
class FrameLabel:
    touching: bool
    palm: Points | None
    tip: Points | None
    drawer: Points | None
    on_palm: Points | None
    """Where the tip is over the palm, and how high, in millimetres. Only the renderer knows these two."""


def frame_labels(frames: Any, file: Path) -> list[FrameLabel]:
    try:
        return [_label(frame) for frame in frames or []]
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        raise BadInput(f'{file}: "frames" is not as the renderer or a sitting writes it') from None


def _label(frame: dict[str, Any]) -> FrameLabel:
    def points(name: str, *shape: int) -> Any:
        return None if frame.get(name) is None else np.asarray_chkfinite(frame[name], np.float32).reshape(shape)

    drawer, on_palm = points("drawer_px", 21, 2), points("tip_mm", 3)
    tip = points("tip_px", 2) if drawer is None else drawer[INDEX_TIP]
    return FrameLabel(bool(frame["touching"]), points("palm_px", 21, 2), tip, drawer, on_palm)
