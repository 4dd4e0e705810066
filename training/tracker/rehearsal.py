"""What the real tracker saw of a filmed drawing, beside the truth; and variations on it, since filming is slow."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ladon.models.touch import Array, Places, Sightings
from ladon.training.tracker.motions import wander


@dataclass(frozen=True)
class Rehearsal:
    seen: Sightings
    times: Array
    """Of every frame, with or without a sighting."""
    path: Places
    """Where a perfect tracker would have seen the tip."""
    touching: Array

    def varied(self, rng: Generator) -> "Rehearsal":
        """At another pace, size and slant, perhaps backwards, and perhaps with cues that say less."""
        own = self._backwards() if rng.random() < 0.3 else self
        seen, count = own.seen, len(own.seen.times)
        pace, size, shear = rng.lognormal(0, 0.15), rng.lognormal(-0.03, 0.1), complex(*rng.normal(0, 0.04, 2))
        centre = complex(*rng.normal(0, 0.04, 2))

        def placed(places: Places) -> Places:
            return np.asarray(size * places + shear * places.conj())

        drift = wander(count, rng.uniform(3, 15), rng) * rng.random(2) ** 2
        kept = rng.uniform(0, 1) if rng.random() < 0.3 else 1  # on real hands the look of a touch may mean little
        varied = Sightings(
            seen.times * pace,
            placed(seen.places) + centre,
            placed(seen.steps) * rng.normal(1, 0.03),
            np.asarray(seen.lift * kept * rng.lognormal(0, 0.2) + 0.05 * drift[:, 0]),
            seen.spread * rng.lognormal(0, 0.12),
            seen.nearness * rng.lognormal(0, 0.2) + 0.004 * drift[:, 1],
        )
        return Rehearsal(varied, own.times * pace, placed(own.path) + centre, own.touching)

    def _backwards(self) -> "Rehearsal":
        times, places, steps, *cues = (column[::-1] for column in vars(self.seen).values())
        seen = Sightings(-times, places, np.append(np.nan, -steps[:-1]), *cues)
        return Rehearsal(seen, -self.times[::-1], self.path[::-1], self.touching[::-1])
