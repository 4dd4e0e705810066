"""The one cache, for where ``functools.lru_cache`` will not do: keys that are digests, or values of unequal size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class LruCache(Generic[T]):
    """Holds the values that were used last, up to a total weight, and always the newest. Thread-safe."""

    def __init__(self, most: int) -> None:
        self._room = most
        self._values: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key][0]

    def put(self, key: Hashable, value: T, weight: int = 1) -> T:
        with self._lock:
            self._room += self._values.pop(key, (value, 0))[1] - weight
            self._values[key] = value, weight
            while self._room < 0 and len(self._values) > 1:
                self._room += self._values.popitem(last=False)[1][1]
        return value
