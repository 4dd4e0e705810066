"""The ways that people draw, and the cameras that they use. The sizes of these habits are our guesses."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ladon.datasets.stage.finger_path import along, distances
from ladon.datasets.stage.scene import Scene
from ladon.datasets.strokes import Strokes

Uniform = Callable[[float, float], float]

HABITS: dict[str, Callable[[Uniform], dict[str, Any]]] = {
    "plain": lambda u: {},
    "slow": lambda u: {"speed": u(0.03, 0.045), "corners": 1.0},  # so that it can be felt
    "hesitant": lambda u: {"hesitation": u(0.9, 2), "linger": u(0.9, 2)},
    "low_lifts": lambda u: {"lift": u(0.2, 0.45)},
    "finger_moves": lambda u: {"flex": u(0.6, 0.9)},
    "loose_hand": lambda u: {"curl": u(0.3, 0.5), "pitch": u(25, 35)},
    "steep_finger": lambda u: {"pitch": u(38, 52)},
    "cupped_palm": lambda u: {"cup": u(0.6, 1)},
    "held_palm": lambda u: {"held": True},
    "large": lambda u: {"size": u(0.075, 0.095), "speed": u(0.08, 0.12)},
    "turned": lambda u: {"turned": u(60, 300)},
    "evening": lambda u: {"fps": 12, "light": u(0.35, 0.5), "noise": u(5, 8), "smear": 0.4},
    "whole_table": lambda u: {"width": 1280, "height": 720, "distance": u(1.1, 1.35), "bystanders": 6},
}
CAMERAS: dict[str, Callable[[Uniform, Scene], dict[str, Any]]] = {
    "laptop": lambda u, scene: {"tilt": u(55, 70), "distance": u(0.5, 0.7)},
    "shoulder": lambda u, scene: {"tilt": u(25, 45), "bearing": 180 - scene.approach + u(-40, 40)},
    "flicker": lambda u, scene: {"flicker": u(0.15, 0.3)},
    "repeats": lambda u, scene: {"fresh": u(5, 8)},
    "refocus": lambda u, scene: {"refocus": u(5, 9)},
}
SCENES = ("ordinary", "hard", "life", *HABITS, *CAMERAS)


def scene_of(kind: str, seed: int) -> Scene:
    """One of ``SCENES``. ``life`` gives each habit but the last to about a third of the seeds.

    A seed is the same scene under every habit. Habits are filmed at 15 frames a second, as a webcam gives indoors.
    """
    if kind in ("ordinary", "hard"):
        return Scene.random(seed, kind == "hard")
    rng = np.random.default_rng([seed, 1])
    chosen = [habit for habit in list(HABITS)[:-1] if rng.random() < 0.33] if kind == "life" else [kind]
    changes: dict[str, Any] = {"fps": 15, "table_shadow": False}
    for name in chosen:
        changes |= HABITS[name](rng.uniform) if name in HABITS else CAMERAS[name](rng.uniform, Scene.random(seed))
    return replace(Scene.random(seed), **changes)


def by_hand(strokes: Strokes, rng: Generator) -> Strokes:
    """A card's symbol as someone copies it: stretched, sheared and wavy, in any order and direction."""
    lines = [np.asarray(stroke, float)[:, :2] for stroke in strokes]
    low, span = np.vstack(lines).min(0), np.ptp(np.vstack(lines), axis=0).max()
    linear, waves, phases = np.eye(2) + rng.normal(0, 0.08, (2, 2)), rng.normal(0, 3, (2, 2)), rng.uniform(0, 7, 2)
    copied = []
    for index in rng.permutation(len(lines)):
        line = (lines[index] - low) / span
        marks = distances(line)
        line = along(line, marks, np.linspace(0, marks[-1], 2 + int(marks[-1] * 60)))
        line = line @ linear + 0.03 * np.sin(line @ waves + phases) + rng.normal(0, 0.02, 2)
        copied.append(line[:: rng.choice([-1, 1])].tolist())
    return copied
