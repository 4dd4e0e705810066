"""A phone photo of a flat card, simulated: on a table, slanted, turned, shadowed, blurred, noisy and compressed."""

import math

import cv2
import numpy as np

from ladon.datasets.stage.space import Z, turn
from ladon.datasets.tracing.skeleton import Grid
from ladon.vision.frames.frame import Image

PHOTO = (1280, 960)
STEEPEST_SLANT = 35
"""In degrees from straight above."""


def photograph(card: Image, chance: np.random.Generator, most_turn: float = 180) -> Image:
    """``most_turn`` is how far from upright the card may lie, in degrees."""
    size = PHOTO if card.shape[1] > card.shape[0] or chance.random() < 0.3 else PHOTO[::-1]
    height, width = card.shape[:2]
    flat = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    warp = cv2.getPerspectiveTransform(flat, _seen_corners(flat, size, chance, most_turn))
    paper = cv2.GaussianBlur(card, (0, 0), 0.6).astype(np.float32) * 0.85 + 22
    cover = cv2.warpPerspective(_rounded(width, height, chance), warp, size)[..., None]
    laid = cv2.warpPerspective(paper, warp, size, borderMode=cv2.BORDER_REPLICATE)
    scene = np.asarray(laid * cover + _table(size, chance) * (1 - cover), np.float32)

    scene *= _light(size, chance)[..., None] * chance.uniform(0.85, 1.05, 3).astype(np.float32)
    cv2.GaussianBlur(scene, (0, 0), chance.uniform(0.5, 1.5), dst=scene)
    scene += chance.standard_normal((*size[::-1], 1), np.float32) * chance.uniform(1, 6)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(chance.integers(55, 92))]
    _, jpeg = cv2.imencode(".jpg", np.clip(scene, 0, 255).astype(np.uint8), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


def _seen_corners(flat: Grid, size: tuple[int, int], chance: np.random.Generator, most_turn: float) -> Grid:
    """Through a pinhole camera, with the card across 55% to 92% of the photo and wholly in it."""
    lean = chance.uniform(0, math.tau)
    slant = turn((math.cos(lean), math.sin(lean), 0), chance.uniform(0, STEEPEST_SLANT))
    laid = slant @ turn(Z, chance.uniform(-most_turn, most_turn))
    points = (flat - flat.mean(axis=0)) / flat.max() @ laid[:3, :2].T
    seen = points[:, :2] / (points[:, 2:] + chance.uniform(1.2, 2.2))
    seen = (seen - seen.min(axis=0)) * (np.array(size) / np.ptp(seen, axis=0)).min() * chance.uniform(0.55, 0.92)
    return np.asarray(seen + (size - seen.max(axis=0)) * chance.uniform(0.2, 0.8, 2), np.float32)


def _rounded(width: int, height: int, chance: np.random.Generator) -> Grid:
    """The card's shape: half have their corners rounded."""
    radius = int(chance.choice([1, 0.05 * min(width, height)]))
    outside = np.ones((height, width), np.uint8)
    outside[radius:-radius, radius:-radius] = 0
    return (cv2.distanceTransform(outside, cv2.DIST_L2, cv2.DIST_MASK_5) <= radius).astype(np.float32)


def _table(size: tuple[int, int], chance: np.random.Generator) -> Grid:
    """Wood, a checked cloth, speckled stone, a plain colour, or a white nearly that of the card."""
    kind = chance.choice(["wood", "cloth", "stone", "plain", "white"])
    colour = chance.uniform(30, 190, 3)
    texture = 0.03 * _clouds(size, (6, 6), chance)
    if kind == "wood":
        colour = np.array([70, 115, 165]) * chance.uniform(0.5, 1.3)
        texture += 0.12 * _clouds(size, (4, 160), chance)
    elif kind == "cloth":
        period = chance.uniform(60, 160)
        across, down = (np.arange(side) % period < period / 2 for side in size)
        texture += 0.25 * np.add.outer(down * 1.0, across * 1.0) - 0.1
    elif kind == "stone":
        texture += 0.18 * _clouds(size, (160, 160), chance)
    elif kind == "white":
        colour = np.full(3, chance.uniform(205, 235))
    return np.asarray((1 + texture[..., None]) * colour.astype(np.float32), np.float32)


def _light(size: tuple[int, int], chance: np.random.Generator) -> Grid:
    """Uneven light, and in three photos of four a shadow across the card that takes up to half of it."""
    small = (size[0] // 4, size[1] // 4)
    light = chance.uniform(0.75, 1.0) * (1 + 0.08 * _clouds(small, (3, 3), chance))
    if chance.random() < 0.75:
        tip = chance.uniform(0.25, 0.75, 2) * small
        bearings = chance.uniform(0, math.tau) + np.array([0, 0.5, 1]) * chance.uniform(1, math.pi)
        far = tip + 4 * max(small) * np.column_stack([np.cos(bearings), np.sin(bearings)])
        shadow = cv2.fillPoly(np.zeros_like(light), [np.vstack([tip, far]).astype(np.int32)], (1,))
        light *= 1 - chance.uniform(0.2, 0.5) * cv2.GaussianBlur(shadow, (0, 0), chance.uniform(0.7, 8))
    return cv2.resize(light, size)


def _clouds(size: tuple[int, int], cells: tuple[int, int], chance: np.random.Generator) -> Grid:
    return cv2.resize(chance.standard_normal(cells[::-1], np.float32), size, interpolation=cv2.INTER_CUBIC)
