"""What one of the doctor's checks found."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["ok", "change", "broken"]
"""``change``: it runs, but the room or the camera should be changed. ``broken``: it cannot run."""


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Verdict
    message: str
