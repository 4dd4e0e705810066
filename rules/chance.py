"""Chance as it happens, and chance read back from the log."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

Aids = TypeVar("Aids", covariant=True)
Result = TypeVar("Result")


class Chance(ABC, Generic[Aids]):
    @abstractmethod
    def take(self, draw: "Callable[[random.Random, Aids], Result]") -> Result:
        """What ``draw`` gives, which must be JSON. In a replay it is not called."""

    def pick(self, count: int) -> int:
        """A number from 0 to ``count - 1``."""
        return self.take(lambda source, _: source.randrange(count))

    def shuffle(self, ids: Sequence[str]) -> list[str]:
        return self.take(lambda source, _: source.sample(ids, len(ids)))


class LiveChance(Chance[Aids]):
    """Draws from a seed, and keeps each result for the log."""

    def __init__(self, seed: str, aids: Aids) -> None:
        self._source = random.Random(seed)
        self._aids = aids
        self.results: list[object] = []

    def take(self, draw: "Callable[[random.Random, Aids], Result]") -> Result:
        self.results.append(result := draw(self._source, self._aids))
        return result


class LoggedChance(Chance[Aids]):
    """Gives back the results that a `LiveChance` kept, in the same order."""

    def __init__(self, results: Sequence[Any]) -> None:
        self._results = iter(results)

    def take(self, draw: "Callable[[random.Random, Aids], Result]") -> Result:
        result: Result = next(self._results)
        return result
