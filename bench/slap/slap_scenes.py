"""Who reaches for the pile when, from where and how. Lengths are metres, angles degrees, and times seconds."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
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


class Slapper:
    """One hand. In its places, x is to the right, y up the picture, and z above the table."""

    def __init__(self, rng: Generator, seat: float, pile: Vector, rank: int, lands: float, leaves: float) -> None:
        self.lands, self.leaves = lands, leaves
        self.bearing = seat + rng.uniform(-14, 14)
        """Where the arm comes from, as the picture shows it: 90 is the bottom, and it rises clockwise."""
        self.waits = str(rng.choice(list(WAITS)))
        distance, height = (rng.uniform(*bounds) for bounds in WAITS[self.waits])
        towards = np.radians(self.bearing + rng.uniform(-8, 8))
        self.start = pile + np.array([distance * np.cos(towards), -distance * np.sin(towards), height])
        self.end = pile + np.array([*rng.normal(0, 0.013, 2), HAND_THICKNESS * rank])
        self.takes, self.reach = rng.uniform(0.15, 0.45), str(rng.choice(list(REACHES)))
        self.arc = rng.uniform(0.02, 0.1) if self.waits == "resting" or rng.random() < 0.6 else 0
        """How much the hand rises on its way."""
        self.slams = rng.random() < 0.25
        """It gets over the pile first, and then drops straight down."""
        self.turn = rng.uniform(-10, 10)
        """How far the arm swings round on its way."""
        self.rebound = rng.uniform(0, 0.008) * (rng.random() < 0.4)
        self.fidget = rng.uniform([0, 0.3, 0], [0.003, 1.5, 7], (3, 3))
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


class SlapScene:
    """Three to six hands. In three slaps of ten, the last is less than 100 ms behind."""

    width, height, fps = 480, 360, 30

    def __init__(self, seed: int) -> None:
        self.seed, rng = seed, np.random.default_rng(seed)
        players = int(rng.integers(3, 7))
        self.gap = rng.uniform(0, 0.1) if rng.random() < 0.3 else rng.uniform(0.1, 0.3)
        """How far the last hand is behind the one before it."""
        landings = rng.uniform(0.55, 0.65) + np.cumsum([0, *rng.exponential(0.06, players - 2), self.gap])
        self.pile = np.append(rng.uniform(-0.04, 0.04, 2), 0)
        held_until, withdraw = landings[-1] + rng.uniform(0.25, 0.4), rng.random() < 0.2
        leavings = held_until + 0.03 * np.arange(players)[::-1] if withdraw else np.full(players, np.inf)
        self.hands = [
            Slapper(rng, 90 + 360 * seat / players, self.pile, rank, landings[rank], leavings[rank])
            for seat, rank in enumerate(rng.permutation(players))
        ]
        self.seconds = held_until + WITHDRAWAL * withdraw
        self.distance, self.tilt, self.tilt_bearing = rng.uniform(0.55, 1.05), rng.uniform(0, 30), rng.uniform(0, 360)
        self.light, self.noise = rng.uniform(0.5, 1.1), rng.uniform(1, 5)
        self.ghosting = rng.uniform(0, 0.3)
        """How much of the previous frame shows in each, for motion blur."""
        self.shake = rng.uniform(0, 0.002) * (rng.random() < 0.3)

    @property
    def order(self) -> list[int]:
        return sorted(range(len(self.hands)), key=lambda seat: self.hands[seat].lands)
