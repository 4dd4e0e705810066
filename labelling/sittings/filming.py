"""Filming one take with nobody at the keyboard: it begins when a palm is seen, and ends by itself."""

from collections import Counter, deque
from collections.abc import Sequence

import cv2

from ladon.labelling.sittings.take_clips import around_hands, cropped, encode_within
from ladon.labelling.sittings.takes import MOST_FRAMES, Prompt, Take, TakeFrame, TakeResult
from ladon.referee.recogniser import Recogniser
from ladon.vision.drawing import Drawing, Observation
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.pictures import decode_picture

BLANK_SECONDS = 4.0
"""How long a take with no drawing lasts."""
_SECONDS_TO_DRAW = 15.0
_SECONDS_TO_FINISH = 10.0
"""Allowed on top, for a drawing that is under way."""
_SECONDS_FOR_A_PALM = 15.0
_LEAD_IN_SECONDS = 0.5
_LINGER_SECONDS = 1.0
"""After a drawing. If the tracker ended it at a mere lift, the clip must still hold the rest."""
_MOST_BYTES = 200_000_000
_JPEG_QUALITY = 93


class Filming:
    """Frames wait in memory, as JPEG. Nothing reaches the disk before the take is cropped."""

    def __init__(self, prompt: Prompt, number: int, mirror: bool) -> None:
        self._prompt, self._number, self._mirror = prompt, number, mirror
        self._film: deque[tuple[Observation, bytes]] = deque()
        self._bytes = 0
        self._size = (0, 0)
        self._troubles: Counter[str] = Counter()
        self._began: float | None = None
        self._palm_since: float | None = None
        self._drawn_at: float | None = None
        self.is_over = False

    @property
    def progress(self) -> float:
        """The share of its time that has passed since the palm was seen."""
        if self._palm_since is None:
            return 0.0
        allowed = BLANK_SECONDS if self._prompt.answer is None else _SECONDS_TO_DRAW
        return min(1.0, (self._film[-1][0].t - self._palm_since) / allowed)

    def add(self, frame: Frame, seen: Observation) -> None:
        if self._film and frame.t - self._film[-1][0].t < 0.002 and not seen.finished:
            return  # A clip counts in milliseconds.
        self._began = frame.t if self._began is None else self._began
        self._size = (frame.image.shape[1], frame.image.shape[0])
        jpeg = cv2.imencode(".jpg", frame.image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
        self._film.append((seen, jpeg))
        if self._palm_since is None and seen.palm is not None:
            self._palm_since = frame.t
            self._troubles.clear()
        self._troubles[seen.trouble or ""] += 1
        if self._palm_since is None:
            while self._film[0][0].t < frame.t - _LEAD_IN_SECONDS:
                self._film.popleft()
            # In the usual view people may still be setting up. In a harder one, the palm may never be found.
            self.is_over = self._prompt.variety != "usual" and frame.t - self._began > _SECONDS_FOR_A_PALM
            return
        self._bytes += len(jpeg)
        is_full = len(self._film) >= MOST_FRAMES or self._bytes > _MOST_BYTES
        is_finishing = self._prompt.answer and seen.busy
        is_late = frame.t - self._palm_since > _SECONDS_TO_DRAW + _SECONDS_TO_FINISH
        if seen.finished and seen.finished.strokes:
            self._drawn_at = frame.t
        elif seen.touching:
            self._drawn_at = None
        is_drawn = self._prompt.answer and self._drawn_at is not None and frame.t - self._drawn_at >= _LINGER_SECONDS
        self.is_over = bool(is_drawn or is_full or is_late or (self.progress >= 1 and not is_finishing))

    def cut(self, recogniser: Recogniser, unfinished: Drawing | None, crop: bool) -> tuple[Take, bytes | None]:
        """The take and its clip. ``unfinished`` is the drawing that was still under way, if any."""
        observations = [seen for seen, _ in self._film]
        ended = [*(seen.finished for seen in observations), unfinished]
        drawings = [drawing for drawing in ended if drawing and drawing.strokes]
        usual_trouble = self._troubles.most_common(1)[0][0] or None
        seconds = observations[-1].t - observations[0].t
        take = Take(
            **dict(self._prompt),
            number=self._number,
            mirror=self._mirror,
            size=None,
            tracked=[],
            frame_rate=round((len(observations) - 1) / seconds, 1) if seconds else 0,
            reading=read(recogniser, self._prompt, drawings, observations[0].t, usual_trouble),
        )
        if self._palm_since is None:
            return take, None
        at_work = [s for s in observations if s.palm is not None and any(d.start <= s.t <= d.end for d in drawings)]
        width, height = (side // 2 * 2 for side in self._size)
        hands = around_hands(at_work or observations, (width, height))
        filmed = {"size": (width, height), "hands": hands, "tracked": tracked(observations, drawings)}
        take = take.model_copy(update=filmed)
        frames = (Frame(decode_picture(jpeg), seen.t) for seen, jpeg in self._film)
        clip = encode_within(frames, hands if crop else (0, 0, width, height))
        return cropped(take) if crop else take, clip


def read(
    recogniser: Recogniser, prompt: Prompt, drawings: Sequence[Drawing], start: float, usual_trouble: str | None
) -> TakeResult:
    """Of the longest drawing, with its times counted from ``start``."""
    if not drawings:
        return TakeResult(strokes=[], symbol=None, sure=False, trouble=usual_trouble)
    drawing = max(drawings, key=lambda found: found.end - found.start)
    found = recogniser.recognize_drawing(prompt.card.to_card(), drawing)
    strokes = [[[x, y, round(t - start, 3)] for x, y, t in stroke] for stroke in drawing.strokes]
    return TakeResult(strokes=strokes, symbol=found.symbol, sure=found.sure, trouble=drawing.trouble)


def tracked(observations: Sequence[Observation], drawings: Sequence[Drawing]) -> list[TakeFrame]:
    """A frame touches if it is part of a finished stroke, which is better known than it was at the time."""
    spans = [(stroke[0][2] - 0.001, stroke[-1][2] + 0.001) for drawing in drawings for stroke in drawing.strokes]
    frames, stamp = [], -1
    for seen in observations:
        stamp = max(stamp + 1, round((seen.t - observations[0].t) * 1000))
        palm = None if seen.palm is None else seen.palm.astype(float).round(1).tolist()
        tip = None if seen.tip is None else (round(float(seen.tip[0]), 1), round(float(seen.tip[1]), 1))
        touching = any(start <= seen.t <= end for start, end in spans)
        frames.append(TakeFrame(t=stamp / 1000, touching=touching, palm_px=palm, tip_px=tip))
    return frames
