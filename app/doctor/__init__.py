"""``ladon doctor``: can this installation referee, and is the camera well placed?"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Literal["ok", "change", "broken"]
    """``change``: it runs, but the room or the camera should be changed. ``broken``: it cannot run."""
    message: str
