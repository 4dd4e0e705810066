"""Accuracy on clips that each have a card and an answer: rendered ones, or a table's own camera checks."""

import itertools
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ladon.bench.dollar_p import cloud, dollar_p
from ladon.bench.figures import commonest, confusion_lines, percent, share, table
from ladon.bench.tracking.clip_truth import TIP_TOLERANCE, read_truth
from ladon.bench.tracking.faithfulness import is_faithful
from ladon.datasets.cards.library import CardLibrary
from ladon.referee.found_drawings import DrawingFinder
from ladon.referee.recogniser import Recogniser
from ladon.vision.drawing import Observation, Surface
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import open_frames

_ROLES = ("palm", "drawer")


@dataclass(frozen=True)
class ClipResult:
    file: str
    names: tuple[str, ...]
    answer: int | None
    symbol: int | None
    sure: bool
    reason: str | None
    baseline: int | None
    """What $P made of the same strokes."""
    drawings: int
    touching_frames: int
    tip_errors: list[float]
    skins: tuple[int, int] | None
    faithful: bool | None = None
    """Whether the replay shows what was drawn, if that is known."""
    fouls: tuple[str, ...] = ()

    @property
    def right(self) -> bool:
        return self.symbol == self.answer


@dataclass(frozen=True)
class ClipReport:
    model: str
    results: Sequence[ClipResult]

    def to_json(self) -> dict[str, Any]:
        listed = ("file", "answer", "symbol", "sure", "reason", "drawings", "faithful", "fouls")
        return {
            "kind": "clips",
            "model": self.model,
            **_figures(self.results),
            "confusions": commonest(self._confusions()),
            "skin_tones": self._skin_tones(),
            "results": [{key: getattr(result, key) for key in listed} for result in self.results],
        }

    def to_text(self) -> str:
        figures = _figures(self.results)
        rows = [
            ("Right symbol of five", percent(figures["accuracy"])),
            ("$P on the same strokes", percent(figures["dollar_p"])),
            ("Sure", percent(figures["sure"])),
            ("Right when sure", percent(figures["accuracy_when_sure"])),
            ("Sure and wrong", percent(figures["sure_and_wrong"])),
            ("Called a foul", percent(figures["called_a_foul"])),
            ("Clips with no drawing found", figures["no_drawing"]),
            ("Clips cut into several drawings", figures["split"]),
        ]
        if figures["faithful"] is not None:
            rows.insert(1, ("A faithful replay", percent(figures["faithful"])))
        if figures["idle_clips"]:
            rows.append((f"Drawings made up in {figures['idle_clips']} clips of none", figures["made_up"]))
        if figures["tip_found"] is not None:
            rows.append((f"Touching frames with the tip within {TIP_TOLERANCE} palms", percent(figures["tip_found"])))
        if figures["tip_error"] is not None:
            rows.append(("Median error of the tip, in palms", f"{figures['tip_error']:.3f}"))
        parts = [table([f"{len(self.results)} clips, model {self.model}", ""], rows)]
        parts.append(confusion_lines(self._confusions()))
        if tones := self._skin_tones():
            head = ["Skin tone (0 is lightest)", "clips", "right", "tip"]
            parts.append(table(head, map(_tone_row, tones)))
        return "\n\n".join(parts)

    def _confusions(self) -> Counter[tuple[str, str]]:
        return Counter(
            (result.names[result.answer - 1], result.names[result.symbol - 1] if result.symbol else "nothing")
            for result in self.results
            if result.answer and not result.right
        )

    def _skin_tones(self) -> list[dict[str, Any]]:
        groups: dict[tuple[int, int], list[ClipResult]] = {}
        for result in self.results:
            for role, tone in enumerate(result.skins or ()):
                groups.setdefault((role, tone), []).append(result)
        return [{"hand": _ROLES[role], "tone": tone, **_figures(groups[role, tone])} for role, tone in sorted(groups)]


def evaluate_clips(
    clips: Iterable[Path],
    recogniser: Recogniser,
    library: CardLibrary,
    surface: Surface = "palm",
    mirror: bool | None = None,
) -> ClipReport:
    """Each clip goes through the pipeline as in ``ladon recognize``. Its JSON may name its own surface and mirror."""
    return ClipReport(
        recogniser.matcher.version, [_judge(clip, recogniser, library, surface, mirror) for clip in clips]
    )


def _judge(
    clip: Path, recogniser: Recogniser, library: CardLibrary, surface: Surface, mirror: bool | None
) -> ClipResult:
    truth = read_truth(clip.with_suffix(".json"), library)
    tip_errors, touches = [], map(truth.touches.get, itertools.count())

    def note_error(frame: Frame, observation: Observation) -> None:
        """Where the finger truly touched. A frame in which the tip or the palm was missed gets no entry."""
        if (touch := next(touches)) and (error := touch.error(observation, frame.scale)) is not None:
            tip_errors.append(error)

    with open_frames(clip) as frames:
        finder = DrawingFinder(
            frames, truth.surface or surface, truth.mirror if mirror is None else truth.mirror or mirror, note_error
        )
        drawing, count = finder.longest()
    found = recogniser.recognize_drawing(truth.card, drawing) if drawing else None
    symbols = truth.card.symbols
    return ClipResult(
        file=clip.name,
        names=tuple(symbol.name or f"symbol {number}" for number, symbol in enumerate(symbols, 1)),
        answer=truth.answer,
        symbol=found.symbol if found else None,
        sure=found.sure if found else False,
        reason=found.reason if found else finder.why_nothing,
        baseline=dollar_p([cloud(symbol.strokes) for symbol in symbols], drawing.strokes) if drawing else None,
        drawings=count,
        touching_frames=len(truth.touches),
        tip_errors=tip_errors,
        skins=truth.skins,
        faithful=bool(found and is_faithful(found.strokes, truth.strokes)) if truth.strokes else None,
        fouls=tuple(found.fouls) if found else (),
    )


def _figures(every: Sequence[ClipResult]) -> dict[str, Any]:
    results = [result for result in every if result.answer]
    replayed = [result.faithful for result in results if result.faithful is not None]
    sure = [result for result in results if result.sure]
    errors = [error for result in results for error in result.tip_errors]
    touching = sum(result.touching_frames for result in results)
    return {
        "clips": len(results),
        "accuracy": share(sum(result.right for result in results), len(results)),
        "dollar_p": share(sum(result.baseline == result.answer for result in results), len(results)),
        "sure": share(len(sure), len(results)),
        "accuracy_when_sure": share(sum(result.right for result in sure), len(sure)),
        "sure_and_wrong": share(sum(not result.right for result in sure), len(results)),
        "faithful": share(sum(replayed), len(replayed)),
        "called_a_foul": share(sum(bool(result.fouls) for result in results), len(results)),
        "idle_clips": len(every) - len(results),
        "made_up": sum(result.drawings for result in every if not result.answer),
        "no_drawing": sum(result.drawings == 0 for result in results),
        "split": sum(result.drawings > 1 for result in results),
        "tip_found": share(sum(error <= TIP_TOLERANCE for error in errors), touching),
        "tip_error": round(statistics.median(errors), 4) if errors else None,
    }


def _tone_row(tone: dict[str, Any]) -> list[object]:
    return [f"{tone['hand']} {tone['tone']}", tone["clips"], percent(tone["accuracy"]), percent(tone["tip_found"])]
