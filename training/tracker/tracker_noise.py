"""Makes up what a tracker would report of a finger's motion: slanted, noisy, with gaps, and with cues that may mislead.

The sizes are those of the real tracker's errors on rendered clips, with room on both sides.
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ladon.models.touch import Array, Places, Sightings
from ladon.training.tracker.motions import wander


def as_tracked(motion: Array, fps: float, rng: Generator) -> tuple[Sightings, Places]:
    """The sightings of a motion that has a row for each frame, and where a perfect tracker would have seen the tip."""
    count, height = len(motion), motion[:, 2]

    def noise(seconds: float = 0) -> Any:
        """Complex, of about unit size on each axis, and changing over this long."""
        return (wander(count, max(seconds * fps, 1), rng) if seconds else rng.normal(size=(count, 2))) @ [1, 1j]

    def spells(share: float, seconds: float) -> NDArray[np.bool_]:
        length = max(round(seconds * fps), 1)
        return np.convolve(rng.random(count + length - 1) < share / length, np.ones(length), "valid") > 0

    flat = rng.random() < 0.3  # a clear view from straight above, of a hand with texture
    slant = 0 if flat else np.tan(np.radians(rng.triangular(0, 12, 50)))
    true = motion[:, :2] @ [1, 1j] + (height + 0.15) * slant * _any_way(rng) + complex(*rng.normal(0, 0.04, 2))
    true = true + true.conj() * complex(*rng.normal(0, 0.03, 2))

    level = _between(0.003, 0.012, rng) if flat else _between(0.006, 0.04, rng)
    swell = np.exp(0.4 * noise(0.5).real)
    places = true + level * swell * (rng.uniform(0.15, 0.5) * noise() + 0.45 * noise(0.15) + 0.6 * noise(0.6))
    astray = spells(0.12 * (level > 0.015) * rng.random(), rng.uniform(0.05, 0.5))  # on a knuckle, or the thumb
    places += astray * rng.uniform(0.05, 0.22) * _any_way(rng)
    spread = (0.013 + 0.5 * level * swell) * np.exp(rng.normal(0, 0.15) + 0.08 * noise().real + 0.25 * astray)

    rigid = flat or rng.random() < 0.65
    follows = rng.normal(1.04, 0.06) if rigid else rng.uniform(0.15, 0.8) + 0.15 * noise(0.7)
    shake = _between(0.0005, 0.004, rng) if flat else _between(0.001, 0.01, rng)
    slips = spells(0.03 * rng.random() * (not flat), 0.07)
    steps = np.diff(true, prepend=true[0]) * follows + shake * (noise() + 0.7 * noise(0.4)) + slips * 0.05 * noise()

    seen_height = height * _between(0.1, 0.28, rng) * (1 if rng.random() < 0.88 else rng.uniform(0, 0.5))
    sliding = ((true * _any_way(rng)).real * rng.normal(0, 0.015 if flat else 0.11)) * (1 + 0.4 * noise(1).real)
    unrest = _between(0.0005, 0.004, rng) if flat else _between(0.002, 0.014, rng)
    drift = np.cumsum(unrest * (0.5 * noise().real + 0.45 * noise(0.35).real) + slips * 0.03 * noise().real)
    nearness = seen_height + sliding + drift * (15 / fps) ** 0.5 + 0.3 * unrest * noise().real

    # On real hands the look of a touch may mean little or nothing, so often it does here.
    clarity = max(rng.uniform(-0.3, 1.2), 0) ** 2 * rng.uniform(0.5, 1.6) * (1 + 0.4 * noise(1.5).real)
    odds = rng.normal(-0.65, 0.3) + clarity * np.tanh(height / 0.2) + 0.07 * noise().real
    lift = 1 / (1 + np.exp(-odds - rng.uniform(0.05, 0.25) * (noise(0.2).real + noise(1).real)))

    unknown = spells(rng.choice([0, 0.03, 0.3]) * (not flat), 0.2)
    steps[unknown], nearness[unknown], reach = np.nan, np.nan, rng.uniform(0.85, 1.15)
    if rng.random() < 0.15:  # another program's landmarks
        jitter = _between(0.006, 0.025, rng)
        places = true + jitter * (noise() + rng.uniform(0, 1) ** 2 * noise(0.3))
        nearness = seen_height + 0.5 * sliding + jitter * (0.4 * noise().real + 0.7 * noise(1.5).real)
        steps[:], lift[:], spread[:], reach = np.nan, np.nan, np.nan, 2
    kept = ~spells(rng.choice([0, 0, 0.03, 0.12]), rng.uniform(0.03, 0.2)) & (np.abs(true) < reach)
    steps[~np.append(False, kept[:-1])] = np.nan
    columns = np.arange(count) / fps, places, steps, lift, spread, nearness
    return Sightings(*(column[kept] for column in columns)), true


def _between(low: float, high: float, rng: Generator) -> float:
    return float(low * (high / low) ** rng.random())


def _any_way(rng: Generator) -> complex:
    return complex(np.exp(2j * np.pi * rng.random()))
