"""How well gestures in the air serve as controls. Every hand is made up, and no option says where the camera is."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.bench.air.made_up_hand import MadeUpHand
from ladon.datasets.cards.library import CardLibrary
from ladon.models.matcher.built_in import SWIPES, built_in
from ladon.referee.choosing import choose
from ladon.referee.landmark_frames import read_track
from ladon.referee.recogniser import Recogniser
from ladon.vision.drawing import Air
from ladon.vision.watcher import LandmarkWatcher

CONTROLS = [name for name in built_in() if not name.startswith("digit/")]
_SHAPES = ["ladon/square", "ladon/triangle", "ladon/circle"]
_SHORT_PAUSE = 0.15


def raised(rng: Generator) -> MadeUpHand:
    """From below the picture, and held for a moment."""
    way = rng.uniform(2, 4) * -1j * np.exp(1j * rng.uniform(-0.7, 0.7))
    return MadeUpHand(rng, -way).go(way, 0.4, 1).hold(0.25, 1.2)


def lowered(hand: MadeUpHand) -> MadeUpHand:
    return hand.go(hand.rng.uniform(2, 4) * 1j * np.exp(1j * hand.rng.uniform(-0.7, 0.7)), 0.4, 1)


def swipe(hand: MadeUpHand, name: str) -> MadeUpHand:
    return hand.go(SWIPES[name] * hand.rng.uniform(1.5, 3.5) * np.exp(1j * hand.rng.normal(0, 0.1)), 0.25, 0.6)


def _waving(rng: Generator) -> MadeUpHand:
    hand, width = raised(rng), rng.uniform(0.8, 2.5)
    hand.pose = "open" if rng.random() < 0.5 else "point"
    seconds = rng.uniform(0.2, 0.5)
    for leg in range(rng.integers(4, 9)):
        hand.go((-1) ** leg * width * rng.uniform(0.9, 1.1), 0.92 * seconds, 1.08 * seconds)
    return lowered(hand.hold(0, 0.8))


def _reaching(rng: Generator) -> MadeUpHand:
    """Half the time the finger still points."""
    hand, way = raised(rng), rng.uniform(2, 4) * np.exp(1j * rng.uniform(0, np.pi))
    hand.pose = "grasp" if rng.random() < 0.5 else "point"
    hand.go(way, 0.9, 1.5).pose = "grasp"
    return lowered(hand.hold(0.3, 1).go(-way, 0.9, 1.5))


NOTHING: dict[str, Callable[[Generator], MadeUpHand]] = {
    "raising and holding": lambda rng: raised(rng).hold(1, 3),
    "raising and lowering": lambda rng: lowered(raised(rng)),
    "waving": _waving,
    "reaching for a cup": _reaching,
}


def measure_air(count: int, seed: int, progress: Callable[[float], None] = lambda done: None) -> dict[str, float]:
    """Shares of ``count`` trials each, and the longest delays in seconds."""
    rng, library, recogniser = np.random.default_rng(seed), CardLibrary(), Recogniser()
    trials: dict[str, list[float]] = defaultdict(list)

    def heard(hand: MadeUpHand, symbols: Sequence[str] = CONTROLS, **how: Any) -> dict[float, str | None]:
        """The sure gestures, by the time of the frame that each came with."""
        among, watcher = choose(library, recogniser, None, list(symbols)), LandmarkWatcher("air", air=Air(**how))
        frames = read_track(hand.frames(faces_camera=rng.random() < 0.5))
        ended = {frame.t: watcher.see(frame.t, frame.hands, frame.pen).finished for frame in frames}
        found = {t: recogniser.recognize_drawing(among, drawing) for t, drawing in ended.items() if drawing}
        return {t: one.name for t, one in found.items() if one.sure}

    def judge(title: str, wanted: Sequence[str], events: dict[float, str | None], end: float | None = None) -> None:
        trials[f"{title}: right and sure"].append([*events.values()] == [*wanted])
        if end and events:
            trials[f"{title}: longest delay, s"].append(min(events) - end)

    for trial in range(count):
        names = [str(name) for name in rng.choice(list(SWIPES), 3)]
        hand = swipe(raised(rng), names[0])
        end = hand.now
        judge("Swipes", names[:1], heard(lowered(hand.hold(0.8, 1.2))), end)
        judge("Swipes, and the hand drops soon", names[:1], heard(lowered(swipe(raised(rng), names[0]).hold(0.2, 0.6))))
        hand = raised(rng)
        for name in names:
            swipe(hand, name).hold(1)
        judge("Three swipes a second apart", names, heard(lowered(hand)))
        hand = raised(rng)
        for _ in range(3):
            start = hand.at
            swipe(hand, "swipe/left").hold(0.05, 0.7).go(start - hand.at, 0.4, 0.9).hold(0.1, 0.7)
        judge("Three lefts, coming back between", ["swipe/left"] * 3, heard(lowered(hand)))
        for trigger in ("pen", "pinch"):
            hand = MadeUpHand(rng, pose="parted")
            for down in (False, True, False):
                hand.pose, hand.pen = ("pinch" if down else "parted", None) if trigger == "pinch" else ("open", down)
                end = swipe(hand, names[0]).now if down else (hand.go(rng.normal(), 0.6), end)[1]
            how = {"trigger": "pinch"} if trigger == "pinch" else {}
            judge(f"Swipes by {trigger}, pause {_SHORT_PAUSE}", names[:1], heard(hand, pause=_SHORT_PAUSE, **how), end)
        hand, side = raised(rng), rng.uniform(1.5, 2.5) * 1j ** rng.integers(4)
        for turn in rng.choice([1j, -1j]) ** np.arange(4):
            hand.go(side * turn * rng.uniform(0.9, 1.1), 0.35, 0.7)
        lowered(hand.hold(0.3, 1))
        judge("Squares either way round, among shapes", _SHAPES[:1], heard(hand, _SHAPES))
        judge("Squares, among shapes and swipes", _SHAPES[:1], heard(hand, [*_SHAPES, *SWIPES]))
        hand = swipe(raised(rng), names[0]).hold(1)
        judge("Swipes, among shapes and swipes", names[:1], heard(hand, [*_SHAPES, *SWIPES]))
        for title, make in NOTHING.items():
            trials[f"A sure gesture from {title}"].append(bool(heard(make(rng))))
        progress((trial + 1) / count)
    return {title: round(float((np.max if "delay" in title else np.mean)(each)), 3) for title, each in trials.items()}
