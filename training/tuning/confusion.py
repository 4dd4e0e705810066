"""A picture of which symbols were taken for which, by one model or by several side by side."""

import io
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.typing import NDArray

_LONGEST_CAPTION = 26
_PAPER, _INK, _RIGHT, _WRONG = "#fffcf5", "#2e211b", "#1d6a5a", "#b93f24"


def confusion_picture(truth: Sequence[str], answers: Mapping[str, Sequence[str]], most: int = 20) -> bytes:
    """A PNG with a matrix for each model, by its title. It shows the ``most`` symbols that are most often mistaken."""
    errors = Counter(dict.fromkeys(sorted(set(truth)), 0))
    for given in answers.values():
        errors.update(label for label, answer in zip(truth, given, strict=True) if label != answer)
    labels = sorted(label for label, _ in errors.most_common(most))
    matrices = {title: confusion_matrix(labels, truth, given) for title, given in answers.items()}
    is_error = ~np.eye(len(labels), len(labels) + 1, dtype=bool)
    worst = max(int(matrix[is_error].max()) for matrix in matrices.values())

    side = 2.6 + 0.26 * len(labels)
    figure = Figure(figsize=(side * len(answers), side + 0.6), dpi=110, facecolor=_PAPER, layout="constrained")
    [row] = figure.subplots(1, len(answers), sharey=True, squeeze=False)
    for axes, (title, matrix) in zip(row, matrices.items(), strict=True):
        _draw(axes, title, matrix, labels, max(worst, 1))
    figure.supylabel("drawn", color=_INK)
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A label may be in any script.
        figure.savefig(picture, format="png")
    return picture.getvalue()


def confusion_matrix(labels: Sequence[str], truth: Sequence[str], answers: Sequence[str]) -> NDArray[np.int64]:
    """A row for each label drawn, and a column for each answer. The last column is every other answer."""
    index = {label: number for number, label in enumerate(labels)}
    matrix = np.zeros((len(labels), len(labels) + 1), np.int64)
    for label, answer in zip(truth, answers, strict=True):
        if label in index:
            matrix[index[label], index.get(answer, len(labels))] += 1
    return matrix


def _draw(axes: Axes, title: str, matrix: NDArray[np.int64], labels: Sequence[str], worst: int) -> None:
    """Right answers are a pale green diagonal, so that the errors have the colour scale to themselves."""
    shades = np.where(np.eye(len(labels), len(labels) + 1), -0.2, 0.7 * np.sqrt(matrix / worst))
    colours = LinearSegmentedColormap.from_list("", [_RIGHT, _PAPER, _WRONG])
    axes.imshow(shades, cmap=colours, vmin=-1, vmax=1)
    for (row, column), count in np.ndenumerate(matrix):
        if count:
            axes.text(column, row, str(count), ha="center", va="center", fontsize=7, color=_INK)
    captions = [label if len(label) <= _LONGEST_CAPTION else f"…{label[1 - _LONGEST_CAPTION :]}" for label in labels]
    axes.set_yticks(range(len(labels)), captions, fontsize=8, parse_math=False)
    axes.set_xticks(range(len(labels) + 1), [*captions, "(another)"], rotation=90, fontsize=8, parse_math=False)
    axes.set_xlabel("taken for", color=_INK)
    axes.set_title(title, color=_INK, fontsize=11)
