"""How well the referee read the two people of a sitting, and what they could change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import get_args

from pydantic import BaseModel, Field

from ladon.labelling.sittings.takes import TakeSummary, Variety
from ladon.referee.advice import advice

_SLOW_FRAME_RATE = 15

_ADVICE = {
    "other_hand": "the other hand was read worse: draw on the palm that you began with",
    "further": "it read worse from further away: sit as near as you did at first",
    "dimmer": "it read worse in dim light: keep a lamp on the hands",
    "lifts": "strokes were joined or broken: lift the finger well clear between strokes, and do not pause in one",
    "slow_camera": f"under {_SLOW_FRAME_RATE} frames a second were read: add light, and close other programs",
    "made_up": "it saw a drawing where there was none: keep the finger away from the palm until you draw",
    "correct": "go through the misread takes on their timelines, so that they become examples too",
}


class VarietyScore(BaseModel):
    variety: Variety
    takes: int
    right: int = Field(description="For a take with no drawing: none was seen.")


class SittingReport(BaseModel):
    """Of the takes as they were read at the time. Corrections do not change it."""

    drawn: int
    right: int
    sure: int
    sure_but_wrong: int
    blank: int = Field(description="Takes with no drawing.")
    made_up: int = Field(description="Those of them in which one was seen.")
    corrected: int
    varieties: list[VarietyScore]
    advice: list[str] = Field(description="Codes, the most useful first. With none, there is nothing to change.")

    def advice_in_words(self) -> list[str]:
        return [_ADVICE.get(code) or advice(code) for code in self.advice]


def report_on(takes: Sequence[TakeSummary]) -> SittingReport:
    drawn, blank = [take for take in takes if take.answer], [take for take in takes if not take.answer]
    varieties = [
        VarietyScore(variety=variety, takes=len(such), right=sum(take.right for take in such))
        for variety in get_args(Variety)
        if (such := [take for take in takes if take.variety == variety])
    ]
    return SittingReport(
        drawn=len(drawn),
        right=sum(take.right for take in drawn),
        sure=sum(take.reading.sure for take in drawn),
        sure_but_wrong=sum(take.reading.sure and not take.right for take in drawn),
        blank=len(blank),
        made_up=sum(not take.right for take in blank),
        corrected=sum(take.corrected is not None for take in takes),
        varieties=varieties,
        advice=list(_advice(takes, varieties)),
    )


def _advice(takes: Sequence[TakeSummary], varieties: list[VarietyScore]) -> Iterator[str]:
    wrong = [take for take in takes if take.answer and not take.right]
    # Trouble that the sitting asked for is told as its variety, below.
    troubled = (take.reading.trouble for take in takes if take.answer and take.variety in ("usual", "other_hand"))
    yield from (trouble for trouble, _ in Counter(filter(None, troubled)).most_common(2))
    if takes and median(take.frame_rate for take in takes) < _SLOW_FRAME_RATE:
        yield "slow_camera"
    shares = {score.variety: score.right / score.takes for score in varieties}
    for variety, share in shares.items():
        if variety in _ADVICE and share < shares.get("usual", 1) - 0.34:  # One miss in three may be chance.
            yield variety
    miscounted = [t for t in wrong if t.asked and len(t.reading.strokes) not in (0, len(t.asked.strokes))]
    if miscounted and 2 * len(miscounted) >= len(wrong):
        yield "lifts"
    if any(not take.answer and not take.right for take in takes):
        yield "made_up"
    if any(take.size and not take.corrected for take in wrong):
        yield "correct"
