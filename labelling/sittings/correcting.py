"""From a person's few corrections to the truth of every frame, and the drawing that this truth makes."""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from ladon.datasets.errors import BadInput, Conflict
from ladon.datasets.strokes import Stroke, Strokes
from ladon.labelling.sittings.takes import Corrections, Pin, Take, TakeFrame, TakeResult, check_frame_numbers
from ladon.models.matcher.matching import Matcher
from ladon.vision.frames.crops import Points
from ladon.vision.hands.palm_plane import PalmPlane

REACH_SECONDS = 0.6
"""Pins this close together speak for the frames between them. Elsewhere the tracker's fingertip stands."""
_PALM_SECONDS = 0.15
"""The palm's joints jitter more than the palm moves, so they are averaged over this long on each side."""
_TIP_SECONDS = 0.07
"""The width of the bell under which a stroke is steadied."""

Tip = tuple[float, float] | None


def corrected(take: Take, corrections: Corrections | None, matcher: Matcher, version: int | None = None) -> Take:
    """With None, the take goes back to what the tracker saw."""
    if version not in (None, take.version):
        raise Conflict(f"take {take.number} was changed elsewhere since it was read", code="changed_elsewhere")
    if corrections is None:
        return take.model_copy(update={"corrections": None, "frames": None, "corrected": None})
    if take.size is None:
        raise BadInput(f"take {take.number} has no clip to correct, since no palm was seen in it")
    check_frame_numbers(corrections, len(take.tracked))
    if any(pin.tip and not all(0 <= pin.tip[i] <= take.size[i] for i in (0, 1)) for pin in corrections.pins):
        raise BadInput(f"a pin is outside the clip, which is {take.size[0]} x {take.size[1]}")
    frames = filled_in(take.tracked, corrections)
    strokes = take.reading.strokes if frames == take.tracked else strokes_on_palm(frames, take.mirror)
    found = matcher.match(take.card.to_card(), strokes) if strokes else None
    reading = TakeResult(strokes=strokes, symbol=found.symbol if found else None, sure=bool(found and found.sure))
    return take.model_copy(update={"corrections": corrections, "frames": frames, "corrected": reading})


def filled_in(tracked: Sequence[TakeFrame], corrections: Corrections) -> list[TakeFrame]:
    times, tips = [frame.t for frame in tracked], [frame.tip_px for frame in tracked]
    pins = sorted({pin.frame: pin for pin in corrections.pins}.values(), key=lambda pin: pin.frame)
    hidden: set[int] = set()
    for run in _runs(pins, times):
        span = range(run[0].frame, run[-1].frame + 1)
        if places := [pin.tip for pin in run if pin.tip]:
            tips[span.start : span.stop] = _curve([times[pin.frame] for pin in run], places, [times[i] for i in span])
        else:
            tips[span.start : span.stop] = [None] * len(span)
            hidden.update(span)
    touching = np.zeros(len(tracked), bool)
    for first, last in corrections.touches:
        touching[first : last + 1] = True
    seen = [index for index, tip in enumerate(tips) if tip]
    for index in np.flatnonzero(touching).tolist():  # A finger that touches is there, though the tracker lost it.
        if tips[index] is None and index not in hidden and 0 < (after := bisect(seen, index)) < len(seen):
            ends = seen[after - 1 : after + 1]
            places = [tip for end in ends if (tip := tips[end])]
            tips[index] = _curve([times[end] for end in ends], places, [times[index]])[0]
    return [
        frame.model_copy(update={"tip_px": tip, "touching": bool(touches and tip)})
        for frame, tip, touches in zip(tracked, tips, touching, strict=True)
    ]


def strokes_on_palm(frames: Sequence[TakeFrame], mirror: bool) -> Strokes:
    """In palm lengths, as the tracker gives them. A frame with no palm borrows the nearest one."""
    with_palm = [frame for frame in frames if frame.palm_px]
    if not with_palm:
        return []
    flip = np.array([-1 if mirror else 1, 1], np.float32)
    times = np.array([frame.t for frame in with_palm])
    palms = np.array([frame.palm_px for frame in with_palm], np.float32) * flip

    def place(frame: TakeFrame) -> Points:
        away = np.abs(times - frame.t)
        plane = PalmPlane.of(palms[away <= max(_PALM_SECONDS, away.min())].mean(axis=0))
        return plane.to_palm.of_points(np.array(frame.tip_px, np.float32) * flip)

    touches = [list(run) for touching, run in groupby(frames, lambda frame: frame.touching) if touching]
    return [_steadied([frame.t for frame in touch], [*map(place, touch)]) for touch in touches]


def _steadied(times: list[float], places: list[Points]) -> Stroke:
    """Each point is that of a parabola fitted to its neighbours, which takes out jitter and shrinks no curve."""
    known, at = np.array(times), np.clip(np.array(places, float), -100, 100)
    stroke = []
    for t in times:
        away = (known - t) / _TIP_SECONDS
        weights = np.exp(-(away**2) / 4)[:, None]
        fit = np.linalg.lstsq(np.vander(away, 3, increasing=True) * weights, at * weights, rcond=1e-9)[0]
        stroke.append([*fit[0].round(4).tolist(), t])
    return stroke


def _runs(pins: list[Pin], times: list[float]) -> list[list[Pin]]:
    """Those that say "no fingertip" join each other however far apart they are, and never join one that has a tip."""
    runs = [[pin] for pin in pins[:1]]
    for before, pin in pairwise(pins):
        is_near = times[pin.frame] - times[before.frame] <= REACH_SECONDS
        if (before.tip and pin.tip and is_near) or not (before.tip or pin.tip):
            runs[-1].append(pin)
        else:
            runs.append([pin])
    return runs


def _curve(times: list[float], places: list[tuple[float, float]], wanted: list[float]) -> list[Tip]:
    """A cubic through the places, so that a few pins make a round line. Through two it is straight."""
    if len(times) == 1:
        return [places[0]]
    known, at, asked = np.array(times), np.array(places), np.array(wanted)
    speed = np.gradient(at, known, axis=0, edge_order=2 if len(times) > 2 else 1)
    before = np.clip(np.searchsorted(known, asked, side="right") - 1, 0, len(known) - 2)
    length = (known[before + 1] - known[before])[:, None]
    u = (asked - known[before])[:, None] / length
    leaving, arriving = (at[before] + speed[before] * length / 3), (at[before + 1] - speed[before + 1] * length / 3)
    curve = (1 - u) ** 3 * at[before] + 3 * u * (1 - u) * ((1 - u) * leaving + u * arriving) + u**3 * at[before + 1]
    return [(x, y) for x, y in np.clip(curve, -1e5, 1e5).round(1).tolist()]
