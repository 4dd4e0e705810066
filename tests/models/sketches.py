"""Plain symbols to make cards of, and small stroke files."""

import json

import numpy as np

from ladon.datasets.cards.card import Card, Symbol
from ladon.models.matcher.noise import camera_noise
from ladon.models.matcher.sketch import centred, resample, to_sketch, to_strokes

SHAPES = {
    "v": [[[0, 0], [5, 10], [10, 0]]],
    "caret": [[[0, 10], [5, 0], [10, 10]]],
    "circle": to_strokes([np.exp(1j * np.linspace(0, 2 * np.pi, 33))]),
    "square": [[[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]]],
    "triangle": [[[5, 0], [10, 9], [0, 9], [5, 0]]],
    "plus": [[[0, 5], [10, 5]], [[5, 0], [5, 10]]],
    "star": to_strokes([-1j * np.exp(0.8j * np.pi * np.arange(6))]),
    "f": [[[0, 0], [0, 10]], [[0, 0], [6, 0]], [[0, 5], [4, 5]]],
    "mirrored f": [[[6, 0], [6, 10]], [[6, 0], [0, 0]], [[6, 5], [2, 5]]],
    "level": [[[0, 0], [10, 0]]],
    "upright": [[[0, 0], [0, 10]]],
    "exclamation": [[[0, 0], [0, 7]], [[0, 10]]],
    "dots": [[[0, 0]], [[10, 0]], [[5, 9]]],
    "spiral": to_strokes([np.linspace(0.1, 1, 60) * np.exp(1j * np.linspace(0, 5 * np.pi, 60))]),
}
PLAIN = ("circle", "triangle", "plus", "star", "f")


def card_of(*names):
    return Card(tuple(Symbol(name, SHAPES[name]) for name in names or PLAIN))


def turned(strokes, degrees):
    return to_strokes([line * np.exp(1j * np.radians(degrees)) for line in to_sketch(strokes)])


def dense(strokes, step):
    return to_strokes([resample(line, step) for line in centred(to_sketch(strokes))])


def stroke_lines(names, writers=10, group="shapes", split="test"):
    rng = np.random.default_rng(0)
    return [
        json.dumps(
            {
                "label": name,
                "writer": str(writer),
                "group": group,
                "split": split,
                "strokes": camera_noise(SHAPES[name], rng, 0.4),
            }
        )
        for name in names
        for writer in range(writers)
    ]
