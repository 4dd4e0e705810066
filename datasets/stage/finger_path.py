"""How the stage's fingertip moves to draw given strokes: its approach, hovering, hops and retreat."""

import cv2
import numpy as np

from ladon.datasets.stage.scene import Scene
from ladon.datasets.stage.space import Array, Z, turn
from ladon.datasets.strokes import Strokes


def fingertip_path(strokes: Strokes, scene: Scene) -> Array:
    """A row for each frame: x, y (to the fingers) and height in metres over the palm's centre, and 1 while touching.

    Points that have times keep them, and so do the hops between their strokes.
    """
    rng = np.random.default_rng(scene.seed + 1)
    drawn = [np.asarray(stroke, float) for stroke in strokes if len(stroke)]
    lines = [(line[:, :2] * [1, -1]) @ turn(Z, scene.turned)[:2, :2].T for line in drawn]
    low, high = np.vstack(lines).min(0), np.vstack(lines).max(0)
    lines = [(line - (low + high) / 2) * scene.size / max((high - low).max(), 1e-9) for line in lines]
    arm = np.radians(scene.approach)
    away = np.array([-np.sin(arm) * 0.13, np.cos(arm) * 0.13, 0.07])
    rows = [np.tile([*away, 0], (round(scene.fps * rng.uniform(0.3, 0.7)), 1))]
    if scene.rests:  # it is on the skin, and is no ink
        rows = [np.tile([*rng.normal(0, 0.01, 2), 0, 0], (round(scene.fps * scene.rests) + 1, 1))]

    def travel(to: Array, seconds: float, hop: float) -> None:
        start, t = rows[-1][-1, :3], np.linspace(0, 1, round(scene.fps * seconds) + 1)[1:, None]
        if len(t):
            rows.append(np.hstack([start + (to - start) * t * t * (3 - 2 * t) + hop * np.sin(np.pi * t) * Z, 0 * t]))

    def hover(near: Array, seconds: float) -> None:
        for _ in range(round(seconds / 0.45)):
            travel(np.append(near + rng.normal(0, 0.007, 2), rng.uniform(0.012, 0.03)), 0.45, 0)

    for index, line in enumerate(lines):
        hover(line[0], scene.hesitation / (2 if index else 1))
        seconds = rng.uniform(0.5, 0.8) if index == 0 else rng.uniform(0.3, 0.5) * (0.4 + 0.6 * scene.lift)
        if drawn[index].shape[1] > 2:
            times = drawn[index][:, 2]
            seconds = max(times[0] - drawn[index - 1][-1, 2], 0.1) if index else seconds
            path = along(line, times, np.arange(times[0], times[-1] + 1 / scene.fps, 1 / scene.fps))
        else:
            path = _paced(line, scene)
        travel(np.append(line[0], 0), seconds, rng.uniform(0.01, 0.022) * scene.lift)
        rows.append(np.hstack([path, np.tile([0, 1], (len(path), 1))]))
    hover(lines[-1][-1], scene.linger)
    travel(away, rng.uniform(0.4, 0.7), 0.02)
    return np.vstack([*rows, np.tile(rows[-1][-1], (round(scene.fps * 0.4), 1))])


def along(line: Array, marks: Array, at: Array) -> Array:
    """Points of a line whose own points lie at ``marks``."""
    return np.column_stack([np.interp(at, marks, axis) for axis in line.T])


def distances(line: Array) -> Array:
    return np.append(0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1)))


def _paced(line: Array, scene: Scene) -> Array:
    """Where the finger is in each frame of one stroke."""
    marks = distances(line)
    t = np.linspace(0, 1, max(4, round(scene.fps * (0.2 + marks[-1] / scene.speed))))
    eased = t - 0.12 * np.sin(2 * np.pi * t)
    if not scene.corners or marks[-1] < 0.004:
        return along(line, marks, eased * marks[-1])
    steps = np.linspace(0, marks[-1], max(8, round(marks[-1] / 0.001)))
    rounded = cv2.GaussianBlur(along(line, marks, steps), (1, 0), 0, sigmaY=1, borderType=cv2.BORDER_REPLICATE)
    heading = np.unwrap(np.arctan2(*np.gradient(rounded, axis=0).T))
    slowness = np.cumsum((1 + scene.corners * np.abs(np.gradient(heading, steps)) * 0.06) ** 0.5)
    return along(line, marks, np.interp(eased, (slowness - slowness[0]) / (slowness[-1] - slowness[0]), steps))
