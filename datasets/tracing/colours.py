"""Which of an icon's colours a person would draw: its dark outlines if it has them, and else its edge and details."""

from dataclasses import dataclass

import cv2
import numpy as np

from ladon.datasets.tracing.masks import depth_of, depth_within, filled
from ladon.datasets.tracing.skeleton import Grid

LIKE_THE_GROUND = 8
SAME_COLOUR = 28
OTHER_COLOUR = 42
"""Distances in Lab. Shading stays under the last, and an eye or a mouth does not."""
DARK = 30
"""The lightness of an outline, out of 100."""
FILLED = 0.035
"""An area this deep, as a share of the icon's size, is no line."""
SMALLEST_DETAIL = 0.05

_NO_OUTLINE = "it has colours and no outline, so only its edge and the marks inside it were taken"
_PARTLY_OUTLINED = "its dark lines were taken, and its colours that have no outline were left out"


@dataclass(frozen=True)
class Layers:
    ink: Grid
    """From 0 to 255."""
    details: Grid | None = None
    """Marks that lie on the ink, such as a face's."""
    is_coloured: bool = False
    warnings: tuple[str, ...] = ()


def looks_drawn_by_a_computer(rgba: Grid) -> bool:
    """It is cut out, or most of its pixels are exactly like their neighbours, which noise never allows."""
    pixels = np.ascontiguousarray(rgba).view(np.uint32)[..., 0]
    return bool(np.mean(rgba[..., 3] < 128) > 0.02 or np.count_nonzero(pixels[1:] == pixels[:-1]) > 0.8 * pixels.size)


def layers_of(rgba: Grid) -> Layers:
    lab = cv2.cvtColor(rgba[..., :3].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    cover, ground = _cover(rgba, lab)
    shape = cover > cover.max() / 2
    if not shape.any():
        return Layers(cover)
    size = max(cv2.boundingRect(shape.astype(np.uint8))[2:])
    solid = filled(shape) > 0
    painted = shape & (np.linalg.norm(lab - ground, axis=2) > LIKE_THE_GROUND)
    if not painted.any():  # White on nothing.
        return Layers(cover)

    dark = painted & (lab[..., 0] < DARK) & (np.linalg.norm(lab[..., 1:], axis=2) < OTHER_COLOUR)
    main = _commonest(lab[painted])
    others = _without_fringes(painted & (np.linalg.norm(lab - main, axis=2) > SAME_COLOUR), size)
    if not others.any() or depth_within(painted).max() < FILLED * size:
        return Layers(np.where(painted | (cover < 128), cover, 0).astype(np.uint8))

    edge = solid & (depth_within(solid) <= 1.5)
    outlined = np.mean(depth_of((~dark).astype(np.uint8))[edge] <= 0.015 * size + 1)
    if outlined > 0.5:
        warnings = (_PARTLY_OUTLINED,) if outlined < 0.85 else ()
        return Layers(dark.astype(np.uint8) * 255, is_coloured=True, warnings=warnings)
    # A white patch on a white page shows as a hole, so it is a detail like any other.
    body = shape if rgba[..., 3].min() < 128 else solid
    details = _inside(body & (np.linalg.norm(lab - main, axis=2) > OTHER_COLOUR), body, size)
    return Layers(body.astype(np.uint8) * 255, details, is_coloured=True, warnings=(_NO_OUTLINE,))


def _cover(rgba: Grid, lab: Grid) -> tuple[Grid, Grid]:
    """How far each pixel is from being bare, from 0 to 255, and the ground's colour. What is cut out lies on white."""
    if np.mean(rgba[..., 3] < 128) > 0.02:
        return rgba[..., 3], np.array([100, 0, 0], np.float32)
    ground = _commonest(np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]]))
    apart = np.linalg.norm(lab - ground, axis=2)
    return np.clip(apart * rgba[..., 3] / (2 * SAME_COLOUR), 0, 255).astype(np.uint8), ground


def _commonest(colours: Grid) -> Grid:
    bins = (colours // 8 + 32).astype(np.int64) @ (1 << 12, 1 << 6, 1)
    return np.asarray(colours[bins == np.bincount(bins).argmax()].mean(axis=0))


def _inside(marks: Grid, body: Grid, size: int) -> Grid | None:
    """The marks that are large enough to feel and do not reach the edge."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(_without_fringes(marks, size).astype(np.uint8))
    kept = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) >= SMALLEST_DETAIL * size
    kept[np.unique(parts[depth_within(body) <= 0.012 * size + 1])] = kept[0] = False
    return kept[parts].astype(np.uint8) * 255 if kept.any() else None


def _without_fringes(mask: Grid, size: int) -> Grid:
    """Where two colours meet, a pixel or two are of neither."""
    reach = 3 if size > 100 else 2
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((reach, reach), np.uint8)) > 0
