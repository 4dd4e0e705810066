"""Who reaches for the pile when, from where and how. Lengths are metres, angles degrees, and times seconds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

HAND_THICKNESS = 0.022
WITHDRAWAL = 0.4
REACHES: dict[str, Callable[[float], float]] = {
    "smooth": lambda u: u * u * (3 - 2 * u),
    "gentle": lambda u: u**3 * (10 - 15 * u + 6 * u * u),
    "speeding up": lambda u: u * u,
    "slowing down": lambda u: 1 - (1 - u) ** 2,
    "steady": lambda u: u,
}
# Where a hand waits: how far from the pile, and how high.
WAITS = {
    "away": ((0.45, 0.65), (0.03, 0.2)),
    "resting": ((0.22, 0.36), (0.0, 0.0)),
    "hovering": ((0.12, 0.28), (0.06, 0.18)),
}


@dataclass(frozen=True)
class Slapper:
    bearing: float
    """Where the arm comes from, as the picture shows it: 90 is the bottom, and it rises clockwise."""
    waits: str
    start: Vector
    """The palm's place before the slap. x is to the right, y up the picture, and z above the table."""
    end: Vector
    lands: float
    takes: float
    reach: str
    arc: float
    """How much the hand rises on its way."""
    slams: bool
    """It gets over the pile first, and then drops straight down."""
    turn: float
    """How far the arm swings round on its way."""
    rebound: float
    leaves: float
    fidget: Vector
    """A row for each axis: size, rate and phase."""

    def progress(self, t: float) -> float:
        return float(np.clip(1 - (self.lands - t) / self.takes, 0, 1))

    def place(self, t: float) -> Vector:
        progress = self.progress(t)
        along = REACHES[self.reach](min(progress / 0.75, 1) if self.slams else progress)
        way = np.array([along, along, progress**3 if self.slams else along])
        way *= 1 - REACHES["smooth"](float(np.clip((t - self.leaves) / WITHDRAWAL, 0, 1)))
        place: Vector = self.start + (self.end - self.start) * way
        place[2] += self.arc * np.sin(np.pi * progress)
        if t > self.lands:
            place[2] += self.rebound * np.sin(np.pi * min((t - self.lands) / 0.12, 1))
        size, rate, phase = self.fidget.T
        restless = 1 + 3 * (1 - along) * (self.waits == "hovering")
        place += restless * size * np.sin(2 * np.pi * rate * t + phase)
        return place


@dataclass(frozen=True)
class SlapScene:
    seed: int
    hands: list[Slapper]
    """By seat."""
    pile: Vector
    seconds: float
    distance: float
    tilt: float
    tilt_bearing: float
    light: float
    noise: float
    ghosting: float
    """How much of the previous frame shows in each, for motion blur."""
    shake: float
    width: int = 480
    height: int = 360
    fps: int = 30

    @property
    def order(self) -> list[int]:
        return sorted(range(len(self.hands)), key=lambda seat: self.hands[seat].lands)

    @property
    def gap(self) -> float:
        """How far the last hand is behind the one before it."""
        before, last = sorted(hand.lands for hand in self.hands)[-2:]
        return last - before


def random_scene(seed: int) -> SlapScene:
    """Three to six hands. In three slaps of ten, the last is less than 100 ms behind."""
    rng = np.random.default_rng(seed)
    players = int(rng.integers(3, 7))
    last_gap = rng.uniform(0, 0.1) if rng.random() < 0.3 else rng.uniform(0.1, 0.3)
    landings = rng.uniform(0.55, 0.65) + np.cumsum([0, *rng.exponential(0.06, players - 2), last_gap])
    pile = np.append(rng.uniform(-0.04, 0.04, 2), 0)
    held_until = landings[-1] + rng.uniform(0.25, 0.4)
    withdraw = rng.random() < 0.2
    leavings = held_until + 0.03 * np.arange(players)[::-1] if withdraw else np.full(players, np.inf)
    hands = [
        _random_slapper(rng, 90 + 360 * seat / players, pile, rank, landings[rank], leavings[rank])
        for seat, rank in enumerate(rng.permutation(players))
    ]
    return SlapScene(
        seed,
        hands,
        pile,
        seconds=held_until + WITHDRAWAL * withdraw,
        distance=rng.uniform(0.55, 1.05),
        tilt=rng.uniform(0, 30),
        tilt_bearing=rng.uniform(0, 360),
        light=rng.uniform(0.5, 1.1),
        noise=rng.uniform(1, 5),
        ghosting=rng.uniform(0, 0.3),
        shake=rng.uniform(0, 0.002) * (rng.random() < 0.3),
    )


def _random_slapper(
    rng: np.random.Generator, seat_bearing: float, pile: Vector, rank: int, lands: float, leaves: float
) -> Slapper:
    bearing = seat_bearing + rng.uniform(-14, 14)
    waits = str(rng.choice(list(WAITS)))
    distance, height = (rng.uniform(*bounds) for bounds in WAITS[waits])
    start_bearing = np.radians(bearing + rng.uniform(-8, 8))
    return Slapper(
        bearing,
        waits,
        start=pile + np.array([distance * np.cos(start_bearing), -distance * np.sin(start_bearing), height]),
        end=pile + np.array([*rng.normal(0, 0.013, 2), HAND_THICKNESS * rank]),
        lands=lands,
        takes=rng.uniform(0.15, 0.45),
        reach=str(rng.choice(list(REACHES))),
        arc=rng.uniform(0.02, 0.1) if waits == "resting" or rng.random() < 0.6 else 0,
        slams=rng.random() < 0.25,
        turn=rng.uniform(-10, 10),
        rebound=rng.uniform(0, 0.008) * (rng.random() < 0.4),
        leaves=leaves,
        fidget=rng.uniform([0, 0.3, 0], [0.003, 1.5, 7], (3, 3)),
    )
