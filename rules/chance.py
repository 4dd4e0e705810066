"""Chance as it happens, and chance read back from the log."""

import random
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar

from ladon.rules.engine import Json, World
from ladon.rules.errors import NotNow

Result = TypeVar("Result")


class LiveChance:
    """Draws from the world's seed, and keeps each result for the log."""

    def __init__(self, world: World, version: int) -> None:
        self._world = world
        self._version = version
        self.results: list[Any] = []

    def pick(self, count: int) -> int:
        return self._keep(self._random.randrange(count))

    def shuffle(self, ids: Sequence[str]) -> list[str]:
        return self._keep(self._random.sample(ids, len(ids)))

    def deal(self, level: str, used: Sequence[str]) -> Json:
        ids = self._world.card_ids(level)
        if not ids:
            raise NotNow("no_cards", f"the deck no longer has any cards of level {level!r}")
        # A game starts with enough cards. If its deck has shrunk since, a repeat is better than a game that cannot end.
        fresh = [card_id for card_id in ids if card_id not in used] or ids
        return self._keep(self._world.card(self._random.choice(fresh)))

    @cached_property
    def _random(self) -> random.Random:
        return random.Random(f"{self._world.seed}/{self._version}")

    def _keep(self, result: Result) -> Result:
        self.results.append(result)
        return result


class LoggedChance:
    """Gives back the results that a `LiveChance` kept, in the same order."""

    def __init__(self, results: Sequence[Any]) -> None:
        self._results = iter(results)

    def pick(self, count: int) -> int:
        return int(next(self._results))

    def shuffle(self, ids: Sequence[str]) -> list[str]:
        return list(next(self._results))

    def deal(self, level: str, used: Sequence[str]) -> Json:
        return dict(next(self._results))
