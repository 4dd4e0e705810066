"""Accuracy of finger counting, on pictures whose names start with the number that the largest hand shows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ladon.bench.figures import commonest, confusion_lines, percent, rate, table
from ladon.datasets.errors import BadInput
from ladon.vision.counting.fingers import count_fingers
from ladon.vision.frames.pictures import decode_picture


@dataclass(frozen=True)
class Count:
    file: str
    shown: int
    counted: int | None
    """``None`` where no hand was found, which counts as wrong."""

    @property
    def right(self) -> bool:
        return self.counted == self.shown


@dataclass(frozen=True)
class CountingReport:
    counts: list[Count]

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": "counting",
            "pictures": len(self.counts),
            "accuracy": rate(count.right for count in self.counts),
            "confusions": commonest(self._confusions()),
            "wrong": [asdict(count) for count in self.counts if not count.right],
        }

    def to_text(self) -> str:
        groups = {str(shown): [count for count in self.counts if count.shown == shown] for shown in range(6)}
        groups["all"] = self.counts
        rows = [(name, len(own), percent(rate(one.right for one in own))) for name, own in groups.items() if own]
        return f"{table(['Fingers shown', 'pictures', 'right'], rows)}\n\n{confusion_lines(self._confusions())}"

    def _confusions(self) -> Counter[tuple[str, str]]:
        wrong = (count for count in self.counts if not count.right)
        return Counter((str(one.shown), "no hand" if one.counted is None else str(one.counted)) for one in wrong)


def evaluate_counting(pictures: Iterable[Path]) -> CountingReport:
    counts = []
    for picture in pictures:
        if not re.match(r"[0-5](?![0-9])", picture.name):
            raise BadInput(f"{picture}: a picture's name must start with the number of fingers shown, as in 3_anna.jpg")
        hands = count_fingers(decode_picture(picture.read_bytes(), name=str(picture)))
        counts.append(Count(picture.name, int(picture.name[0]), hands[0].fingers if hands else None))
    return CountingReport(counts)
