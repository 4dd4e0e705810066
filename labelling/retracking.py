"""Tracking kept clips again with today's tracker, beside what was seen when they were kept."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card
from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import Strokes
from ladon.labelling.kept_clips import clip_path
from ladon.labelling.sittings import filming
from ladon.labelling.sittings.sitting_folders import Sittings, take_name
from ladon.labelling.sittings.takes import Take, TakeFrame
from ladon.referee.found_drawings import NO_DRAWING, DrawingFinder
from ladon.referee.recogniser import Recogniser
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Entry
from ladon.vision.drawing import Drawing, Observation, Surface
from ladon.vision.frames.sources import open_upload
from ladon.vision.hands.hand import MIDDLE_KNUCKLE, WRIST

TIP_TOLERANCE = 0.15
"""In palm lengths."""

TOTALS = ("drawn", "blank", "touching_frames", "other_frames")
FIGURES = ("right", "no_drawing", "made_up", "tips_found", "touches_found", "touches_made_up")


@dataclass
class Comparison:
    totals: Counter[str] = field(default_factory=Counter)
    before: Counter[str] = field(default_factory=Counter)
    after: Counter[str] = field(default_factory=Counter)
    mended: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Each with its cause."""
    saved: int = 0

    def to_json(self) -> dict[str, object]:
        totals = {name: self.totals[name] for name in TOTALS}
        before, after = ({name: side[name] for name in FIGURES} for side in (self.before, self.after))
        lists = {"mended": self.mended, "broken": self.broken, "left_out": self.left_out}
        return {**totals, "before": before, "after": after, **lists, "saved": self.saved}


class Retracking:
    """Both sides are read by the shipped matcher with no examples, since the examples hold the "before" itself."""

    def __init__(self, workspace: Workspace, *, save: bool = False) -> None:
        """With ``save``, takes that nobody corrected keep what is seen now."""
        self._workspace, self._save = workspace, save
        self._sittings, self._store = Sittings(workspace), workspace.gestures
        self._recogniser = Recogniser()
        self._found = Comparison()

    def run(
        self, sitting_id: str | None = None, progress: Callable[[float, str], None] = lambda *_: None
    ) -> Comparison:
        """One sitting's takes; or else every sitting's, and the clips that were kept with gestures."""
        ids = [sitting_id] if sitting_id else [sitting.id for sitting in self._sittings.all()]
        clips: list[tuple[str, int | None]] = [
            (known, take.number) for known in ids for take in self._sittings.summaries(known) if take.size
        ]
        clips += [] if sitting_id else [(gesture_id, None) for gesture_id in self._store.with_clips()]
        if not clips:
            raise BadInput("no clips are kept: record a sitting with `ladon label`, or import videos with --keep-clips")
        for done, (known, number) in enumerate(clips):
            name = f"{known}/{take_name(number, '')}" if number else f"gesture {known}"
            progress(done / len(clips), name)
            try:
                if number:
                    self._take(name, known, self._sittings.take(known, number))
                else:
                    self._gesture(name, self._store.get(known))
            except (BadInput, FileNotFoundError) as error:
                self._found.left_out.append(f"{name}: {error}")
        return self._found

    def _take(self, name: str, sitting_id: str, take: Take) -> None:
        drawings, observations, trouble = _watch(self._sittings.clip(sitting_id, take.number), "palm", take.mirror)
        if len(observations) != len(take.tracked):
            raise BadInput("its clip is damaged")
        reading = filming.read(self._recogniser, take, drawings, observations[0].t, trouble)
        tracked = filming.tracked(observations, drawings)
        self._compare(name, take.card.to_card(), take.answer, take.reading.strokes, reading.strokes)
        if take.frames:
            self._found.totals.update("touching_frames" if frame.touching else "other_frames" for frame in take.frames)
            self._found.before += _against_truth(take.tracked, take.frames)
            self._found.after += _against_truth(tracked, take.frames)
        elif self._save:
            seen = {"reading": reading, "tracked": tracked}
            self._sittings.change(
                sitting_id, take.number, lambda now: now.model_copy(update=seen) if now.version == take.version else now
            )
            self._found.saved += 1

    def _gesture(self, name: str, entry: Entry) -> None:
        gesture, note = entry.gesture, entry.clip or {}
        card, answer = None, None
        if gesture.verdict.mark != "not_a_drawing":
            symbols = self._workspace.library.symbols()
            meant = [symbol for symbol in symbols if symbol.name == gesture.label]
            if not meant or gesture.verdict.mark == "garbled":
                raise BadInput("nobody has confirmed it as a symbol of a deck")
            others = [symbol for symbol in symbols if symbol is not meant[0]]
            card, answer = Card((meant[0], *random.Random(str(gesture.id)).sample(others, SYMBOLS_ON_A_CARD - 1))), 1
        has_palm = any(frame.get("palm") for frame in gesture.landmarks)
        path = clip_path(self._workspace.data_dir, str(gesture.id))
        drawings, *_ = _watch(path, note.get("surface", "palm" if has_palm else "air"), note.get("mirror", False))
        longest = max(drawings, key=lambda drawing: drawing.end - drawing.start, default=None)
        self._compare(name, card, answer, gesture.drawn, longest.strokes if longest else [])

    def _compare(self, name: str, card: Card | None, answer: int | None, before: Strokes, after: Strokes) -> None:
        found = self._found
        found.totals["drawn" if answer else "blank"] += 1
        rights = []
        for side, strokes in ((found.before, before), (found.after, after)):
            if card and answer:
                rights.append(bool(strokes) and self._recogniser.recognize(card, strokes).symbol == answer)
                side.update(right=int(rights[-1]), no_drawing=int(not strokes))
            else:
                rights.append(not strokes)
                side.update(made_up=int(bool(strokes)))
        if rights[0] != rights[1]:
            (found.mended if rights[1] else found.broken).append(name)


def _watch(path: Path, surface: Surface, mirror: bool | None) -> tuple[list[Drawing], list[Observation], str | None]:
    """Also the view's usual trouble. A clip may have come in a stranger's archive, so it is opened as an upload is."""
    observations: list[Observation] = []
    with path.open("rb") as file, open_upload(file, name=path.name) as frames:
        finder = DrawingFinder(frames, surface, mirror, lambda _, seen: observations.append(seen))
        drawings = [drawing for drawing in finder if drawing.strokes]
    return drawings, observations, None if finder.why_nothing == NO_DRAWING else finder.why_nothing


def _against_truth(tracked: Sequence[TakeFrame], truth: Sequence[TakeFrame]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seen, true in zip(tracked, truth, strict=True):
        counts["touches_found" if true.touching else "touches_made_up"] += seen.touching
        if true.touching and true.palm_px and true.tip_px and seen.tip_px:
            length = math.dist(true.palm_px[WRIST], true.palm_px[MIDDLE_KNUCKLE])
            counts["tips_found"] += math.dist(seen.tip_px, true.tip_px) <= TIP_TOLERANCE * length
    return counts
