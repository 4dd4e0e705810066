"""What every known symbol looks like, to compare a gesture with all of them and not only with one card."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import Strokes
from ladon.referee.workspace import Workspace

_EXAMPLES = 6
_PAIRS_AT_ONCE = 50_000


class Gallery:
    """Each label's picture in a deck, if it has one, and a few of its confirmed gestures."""

    def __init__(self, workspace: Workspace, labels: Collection[str] | None = None) -> None:
        """With ``labels``, only their gestures are read. A large store has many thousands."""
        store = workspace.gestures
        pictures: dict[str, list[tuple[str | None, Strokes]]] = defaultdict(list)
        for symbol in workspace.library.symbols():
            pictures[str(symbol.name)].append((None, symbol.strokes))
        for label in sorted([tally.name for tally in store.tallies("label")] if labels is None else labels):
            for gesture in store.examples(label, _EXAMPLES):
                pictures[label].append((gesture.id, gesture.strokes))
        flat = [picture for of_label in pictures.values() for picture in of_label]
        counts = np.array([len(of_label) for of_label in pictures.values()])

        self.labels = list(pictures)
        self._matcher = workspace.recogniser.matcher
        self._embedded = self._matcher.embed([strokes for _, strokes in flat])
        self._column_of = {gesture_id: column for column, (gesture_id, _) in enumerate(flat) if gesture_id}
        self._filled = np.arange(counts.max()) < counts[:, None]

    def scores(self, gestures: Sequence[Gesture]) -> Iterator[dict[str, float]]:
        """For each gesture, how alike each label is, best first. No gesture is compared with itself."""
        step = max(1, _PAIRS_AT_ONCE // len(self._embedded))
        for start in range(0, len(gestures), step):
            batch = gestures[start : start + step]
            embedded = self._matcher.embed([gesture.strokes for gesture in batch])
            for gesture, alike in zip(batch, self._matcher.compare(embedded, self._embedded), strict=True):
                if gesture.id in self._column_of:
                    alike[self._column_of[gesture.id]] = -np.inf
                by_label = self._by_label(alike)
                order = np.argsort(-by_label)
                yield {self.labels[index]: float(by_label[index]) for index in order if np.isfinite(by_label[index])}

    def _by_label(self, alike: NDArray[np.float32]) -> NDArray[np.float64]:
        """The mean of a label's best two, so that one wrong example does not speak for it."""
        table = np.full(self._filled.shape, -np.inf)
        table[self._filled] = alike
        best = np.sort(table, axis=1)[:, -2:]
        scores: NDArray[np.float64] = np.where(np.isfinite(best[:, 0]), best.mean(axis=1), best[:, -1])
        return scores
