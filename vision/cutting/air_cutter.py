"""Cuts the track of a pointing finger into drawings. Nothing says when its pen is down, so its rests must.

A drawing ends when the hand rests, leaves or stops pointing. A hand also moves to come into view, to leave it, and to
return after a swipe. Those ways are straight, and a straight line is ink only with a rest at each end.
"""

from bisect import bisect
from functools import reduce
from itertools import product

import numpy as np

from ladon.vision.cutting.movements import Movement, movements
from ladon.vision.cutting.pen_cutter import LONGEST, even_path, hand_length, ink
from ladon.vision.cutting.readings import Array
from ladon.vision.drawing import PAUSE, SLOWEST_SWIPE, Drawing
from ladon.vision.hands.hand import INDEX_KNUCKLE, WRIST
from ladon.vision.track import Sample, Track, usual_trouble

# Lengths are in palms, and times in seconds.
_SMALLEST, _SHORTEST_LINE = 0.6, 0.8
_LINE, _WAY = 0.9, 0.75  # the least straightness of each
_HALT, _PLAIN_HALT = 0.08, 0.14  # Noise alone may give a turn the first.
_BACK_WITHIN, _SLOWLY_BACK_WITHIN, _SLOWLY = 0.85, 3.0, 0.72
_WATCHED_FOR_A_RETURN = 5.0
_CLOSEST_FRAMES = 0.007  # More of them would only cost time.
_CUT_SHORT, _BRIEFLY = 0.8, 0.5  # of the finger's length in the picture so many seconds before and after
_RING_FINGER = [13, 16]  # its knuckle and its tip
_STRETCHED_OUT = 0.35  # from knuckle to tip: half-way between a curled finger and a straight one
_PLAIN = 0.3  # the odds of a way, from which the line beside it may be a swipe
_UP = -1j

Options = list[tuple[float, list[Movement]]]
"""The movements that may be the ink, with their odds, the likeliest first."""


class AirCutter:
    def __init__(self, pause: float = PAUSE) -> None:
        self._pause = pause
        self._samples: list[Sample] = []
        self._pointing: list[Sample] = []
        self._widest = 0.0
        """The most that the tip has moved within one pause, since it last rested."""
        self._settled = False
        """The hand was in view before these samples, so it is not on its way in."""
        self._last: Movement | None = None
        """The drawing before, until the hand has come back from it."""

    @property
    def busy(self) -> bool:
        return self._widest > 0

    def add(self, sample: Sample) -> Drawing | None:
        if self._samples and sample.t - self._samples[-1].t < _CLOSEST_FRAMES:
            return None
        self._samples.append(sample)
        if sample.pointing and sample.tip is not None and sample.drawer is not None:
            self._pointing.append(sample)
        since = sample.t - self._pause
        older = bisect(self._pointing, since, key=lambda each: each.t)
        recent = self._pointing[max(older - 1, 0) :]
        moved = float(np.hypot(*np.ptp(_path(recent)[1], axis=0))) if recent else 0
        # A tracker's noise, a hand's drift, and the sway that follows a large movement.
        if moved > max(0.1 + 0.15 * self._pause, min(0.1 * self._widest, 0.3)):
            self._widest = max(self._widest, moved)
            seconds = sample.t - self._pointing[0].t
            return self.finish() if seconds > LONGEST else self._swipe() if seconds < _WATCHED_FOR_A_RETURN else None
        if recent and not older:
            return None
        drawing = self._drawing() if self.busy else None
        self._widest = 0
        self._keep_from(since, settled=bool(recent) and recent[-1] is sample)
        return drawing

    def touching(self) -> bool:
        return self.busy and self._samples[-1].pointing

    def finish(self) -> Drawing | None:
        drawing = self._drawing() if self.busy else None
        self._widest = 0
        self._keep_from(np.inf, settled=False)
        return drawing

    def _keep_from(self, t: float, *, settled: bool) -> None:
        self._samples, self._pointing = ([one for one in old if one.t >= t] for old in (self._samples, self._pointing))
        self._settled = settled

    def _swipe(self) -> Drawing | None:
        """A swipe ends once the hand is coming back, after a halt or more slowly. A wave does neither."""
        times, path = _path(self._pointing)
        moves = self._after_the_way_back(movements(times[:-3], path[:-3])) if len(times) > 8 else []
        if len(moves) not in (2, 3):
            return None
        *way_in, swipe, back = moves
        is_swipe = swipe.straightness > _LINE and swipe.seconds < SLOWEST_SWIPE and abs(swipe.step) > _SHORTEST_LINE
        pace = back.top_speed / swipe.top_speed
        returns = back.along(swipe.step) < -0.9 and abs(back.step) > 0.6 * abs(swipe.step) and pace < 1.6
        if not (is_swipe and returns and (pace < 0.8 or back.begin - swipe.end > _PLAIN_HALT)):
            return None
        if self._rests(moves[0], -1) == bool(way_in) or any(way.straightness < _WAY for way in way_in):
            return None
        drawing = self._read([(1, [swipe])])
        self._keep_from(min(swipe.end, back.begin), settled=True)
        return drawing

    def _after_the_way_back(self, moves: list[Movement]) -> list[Movement]:
        if self._last is None or not moves:
            return moves
        first, waited = moves[0], moves[0].begin - self._last.end
        is_back = first.straightness > _WAY and first.along(self._last.step) < -0.7 and self._last.straightness > 0.15
        return moves[is_back and waited < (_SLOWLY_BACK_WITHIN if first.seconds > _SLOWLY else _BACK_WITHIN) :]

    def _rests(self, move: Movement, side: int) -> bool:
        """Whether the hand, pointing or not, was seen to stay where a movement began (-1) or ended (1)."""
        if side < 0 and self._settled:
            return True
        seen = [sample for sample in self._samples if sample.drawer is not None]
        knuckles, times = np.array([sample.drawer for sample in seen])[:, INDEX_KNUCKLE], [sample.t for sample in seen]
        after = side * (np.array(times) - (move.end if side > 0 else move.begin))
        near = np.linalg.norm(knuckles - knuckles[np.abs(after).argmin()], axis=1) < 0.5 * hand_length(self._pointing)
        return bool(after[near].max() > 0.04 + 0.1 * min(move.seconds, 1))

    def _drawing(self) -> Drawing | None:
        times, path = _path(self._pointing)
        every = movements(times, path) if len(times) > 4 else []
        moves = self._after_the_way_back(every)
        if len(moves) < len(every):
            self._last = None
        if not moves:
            return None
        enters, leaves = not self._rests(every[0], -1) and moves == every, not self._rests(moves[-1], 1)
        return self._read(options) if (options := _options(moves, enters=enters, leaves=leaves)) else None

    def _read(self, options: Options) -> Drawing | None:
        """The drawing; unless it is too small, or the hand was not really pointing."""
        whole, length = reduce(Movement.through, options[0][1]), hand_length(self._pointing)
        seen = [one for one in self._samples if one.drawer is not None and whole.begin <= one.t <= whole.end]
        pointing = [sample for sample in seen if sample.pointing]
        if len(pointing) < max(3, 0.75 * len(seen)) or _is_open(np.array([one.drawer for one in pointing]), length):
            return None
        times, path = _path(self._pointing, mended=True)
        spans = [(odds / options[0][0], (times >= own[0].begin) & (times <= own[-1].end)) for odds, own in options]
        if np.ptp(path[spans[0][1]], axis=0).max() < (_SHORTEST_LINE if whole.straightness > _WAY else _SMALLEST):
            return None
        self._last = whole
        (_, strokes), *others = ((odds, [ink(times[span], path[span], length)]) for odds, span in spans)
        start, end = times[spans[0][1]][[0, -1]].round(4).tolist()
        track, unhurried = Track(self._samples, "air").to_json(), whole.seconds > SLOWEST_SWIPE
        drawing = Drawing(strokes, start, end, others, usual_trouble(pointing), track, unhurried=unhurried)
        return drawing.as_its_drawer_sees_it([sample.facing for sample in pointing])


def _options(moves: list[Movement], *, enters: bool, leaves: bool) -> Options:
    """``enters`` and ``leaves`` say that no rest was seen before the first movement, or after the last."""
    first, last = moves[0], moves[-1]
    if len(moves) == 1:
        is_way = (enters or leaves) and first.straightness > _WAY
        crosses = enters and leaves and abs(first.along(1)) > _LINE and first.seconds < SLOWEST_SWIPE
        return [(1, moves)] if crosses or not is_way else []
    only_visits = len(moves) == 2 and enters and leaves and min(first.straightness, last.straightness) > _WAY
    if only_visits and (last.begin - first.end > _PLAIN_HALT or last.along(first.step) < -0.85):
        return []
    starts = [(1.0, 0), (_odds_of_a_way(first, moves[1], _UP if enters else None), 1)]
    ends = [(1.0, len(moves)), (_odds_of_a_way(last, moves[-2], -_UP if leaves else None), len(moves) - 1)]
    options = []
    for (start_odds, start), (end_odds, end) in product(starts, ends):
        # Any shape holds a straight line, so a line is offered only when all else is plainly a way.
        is_line = end - start == 1 and moves[start].straightness > _WAY
        is_way = (enters and start == 0) or (leaves and end == len(moves))
        is_plain = min(start_odds, end_odds) >= _PLAIN and not is_way
        if is_line and is_plain and moves[start].seconds < SLOWEST_SWIPE:
            return [(1, moves[start:end])]
        if start < end and start_odds * end_odds > 0 and (is_plain or not is_line):
            options.append((start_odds * end_odds, moves[start:end]))
    return sorted(options, key=lambda option: -option[0])


def _odds_of_a_way(move: Movement, beside: Movement, usual: complex | None) -> float:
    """That a first or last movement is no ink. ``usual`` is given if the hand came into view with it, or left."""
    rest = max(beside.begin - move.end, move.begin - beside.end)
    halts = rest > _HALT + 0.15 * min(move.seconds, beside.seconds)  # A slow hand lingers at every corner.
    is_slight = move.travelled < 0.5 * beside.travelled or move.top_speed < 0.6 * beside.top_speed
    if move.straightness < _WAY:
        return 0
    if is_slight and move.along(beside.step) < -0.85 and beside.straightness > _LINE:  # a wind-up, or a recoil
        return 3
    if usual is None:
        return 0.2 if halts else 0
    return min(40 * rest, 20) if halts else _PLAIN if move.along(usual) > 0.7 else 0.05


def _path(pointing: list[Sample], *, mended: bool = False) -> tuple[Array, Array]:
    tips = np.array([sample.tip for sample in pointing], float)
    if mended:
        hands, times = np.array([sample.drawer for sample in pointing]), np.array([sample.t for sample in pointing])
        tips = _with_whole_finger(times, hands[:, INDEX_KNUCKLE], tips)
    return even_path(pointing, tips / hand_length(pointing[:: 1 + len(pointing) // 5]))


def _is_open(hands: Array, length: float) -> bool:
    """An open hand at a slant passes for a pointing one, but its ring finger stays out."""
    knuckle, tip = np.linalg.norm(hands[:, _RING_FINGER] - hands[:, [WRIST]], axis=2).T
    return bool(np.median(tip - knuckle) > _STRETCHED_OUT * length)


def _with_whole_finger(times: Array, knuckles: Array, tips: Array) -> Array:
    """Against a ground of its own colour the finger is sometimes read as cut short. There it is put back as it was."""
    fingers = tips - knuckles
    lengths = np.linalg.norm(fingers, axis=1)
    before, after = (
        np.array([lengths[(side * (times - t) >= 0) & (np.abs(times - t) < _BRIEFLY)].max() for t in times])
        for side in (-1, 1)
    )
    whole = lengths >= _CUT_SHORT * np.minimum(before, after)
    return np.asarray(knuckles + np.transpose([np.interp(times, times[whole], axis) for axis in fingers[whole].T]))
