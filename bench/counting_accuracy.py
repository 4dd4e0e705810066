"""Accuracy of finger counting, on pictures whose names start with the number that the largest hand shows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ladon.bench.figures import commonest, confusion_lines, percent, share, table
from ladon.datasets.errors import BadInput
from ladon.vision.counting.fingers import count_fingers
from ladon.vision.frames.pictures import decode_picture


@dataclass(frozen=True)
class Count:
    file: str
    shown: int
    counted: int | None
    """``None`` where no hand was found, which counts as wrong."""


@dataclass(frozen=True)
class CountingReport:
    counts: list[Count]

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": "counting",
            "pictures": len(self.counts),
            "accuracy": _accuracy(self.counts),
            "confusions": commonest(self._confusions()),
            "wrong": [asdict(count) for count in self.counts if count.counted != count.shown],
        }

    def to_text(self) -> str:
        groups = {str(shown): [count for count in self.counts if count.shown == shown] for shown in range(6)}
        groups["all"] = self.counts
        rows = [(name, len(counts), percent(_accuracy(counts))) for name, counts in groups.items() if counts]
        return f"{table(['Fingers shown', 'pictures', 'right'], rows)}\n\n{confusion_lines(self._confusions())}"

    def _confusions(self) -> Counter[tuple[str, str]]:
        return Counter(
            (str(count.shown), "no hand" if count.counted is None else str(count.counted))
            for count in self.counts
            if count.counted != count.shown
        )


def evaluate_counting(pictures: Iterable[Path]) -> CountingReport:
    counts = []
    for picture in pictures:
        if not re.match(r"[0-5](?![0-9])", picture.name):
            raise BadInput(f"{picture}: a picture's name must start with the number of fingers shown, as in 3_anna.jpg")
        hands = count_fingers(decode_picture(picture.read_bytes(), name=str(picture)))
        counts.append(Count(picture.name, int(picture.name[0]), hands[0].fingers if hands else None))
    return CountingReport(counts)


def _accuracy(counts: list[Count]) -> float | None:
    return share(sum(count.counted == count.shown for count in counts), len(counts))
