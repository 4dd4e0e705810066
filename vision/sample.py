"""What a tracker keeps of each frame while a drawing may be under way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ladon.vision.crops import Points
from ladon.vision.drawing import Trouble


@dataclass(frozen=True)
class Sample:
    t: float
    palm: Points | None = None
    drawer: Points | None = None
    tip: Points | None = None
    contact: float | None = None
    """The chance of a touch by the look of this frame alone."""
    pointing: bool = False
    trouble: Trouble | None = None
    jump: Points | None = None
    """The part of the tip's movement since the last frame that optical flow did not see."""

    def to_json(self) -> dict[str, Any]:
        parts = {"palm": self.palm, "drawer": self.drawer, "tip": self.tip, "jump": self.jump}
        pixels = {name: None if at is None else at.astype(float).round(1).tolist() for name, at in parts.items()}
        return {"t": round(self.t, 4), **pixels, "contact": None if self.contact is None else round(self.contact, 3)}


def usual_trouble(samples: Sequence[Sample]) -> Trouble | None:
    return Counter(sample.trouble for sample in samples).most_common(1)[0][0]
