"""Telling print from paper under uneven light, in any colours."""

import cv2
import numpy as np

from ladon.datasets.tracing.ink_map import closed
from ladon.datasets.tracing.skeleton import Grid
from ladon.vision.card_photo.card_outlines import View

WIDEST_LINE = 0.05
WIDEST_SHAPE = 0.4
"""Both as shares of the view's long side."""
COARSE = 4
"""The paper is worked out on a picture this many times smaller."""


def ink_of(view: View) -> Grid:
    """How strong the print is at each pixel, from 0 to 255, whatever shadow lies on it."""
    image = cv2.GaussianBlur(view.image, (0, 0), 0.8)
    coarse = cv2.resize(image, [max(side // COARSE, 1) for side in image.shape[1::-1]], interpolation=cv2.INTER_AREA)
    if _is_light_on_dark(coarse):
        image, coarse = 255 - image, 255 - coarse
    paper, wide_paper = (closed(coarse, round(share * max(coarse.shape)) | 1) for share in (WIDEST_LINE, WIDEST_SHAPE))
    shapes = _filled_shapes(_darkness(paper, wide_paper), _darkness(coarse, paper))
    paper[shapes] = wide_paper[shapes]
    ink = _darkness(image, cv2.resize(paper, image.shape[1::-1]))
    grain = np.full_like(ink, np.median(ink[::COARSE, ::COARSE]))
    return np.asarray(cv2.subtract(ink, grain) * view.inside, np.uint8)


def _is_light_on_dark(coarse: Grid) -> bool:
    """Print is what stands out from most of its surroundings. The rim is left out, since a border is not print."""
    grey = cv2.cvtColor(coarse, cv2.COLOR_BGR2GRAY)
    rim = min(grey.shape) // 10
    standing_out = grey.astype(np.float32) - cv2.medianBlur(grey, 31)
    return bool(np.sum(standing_out[rim : grey.shape[0] - rim, rim : grey.shape[1] - rim] ** 3) > 0)


def _darkness(image: Grid, paper: Grid) -> Grid:
    """The share of the paper's light that is missing, in the colour where most is."""
    return cv2.divide(_strongest(cv2.subtract(paper, image)), _strongest(paper), scale=255)


def _strongest(colours: Grid) -> Grid:
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def _filled_shapes(patches: Grid, lines: Grid) -> Grid:
    """Which of the dark patches are print.

    A shadow comes in from the side or has a soft edge, and a coloured tile has lines printed on it.
    """
    shapes = np.zeros(patches.shape, bool)
    near = np.ones((5, 5), np.uint8)
    steps = cv2.morphologyEx(patches, cv2.MORPH_GRADIENT, near)
    for darkest in (160, 90):
        count, labels = cv2.connectedComponents((patches > darkest).astype(np.uint8))
        at_the_side = {*labels[0], *labels[-1], *labels[:, 0], *labels[:, -1]}
        for label in set(range(1, min(count, 40))) - at_the_side:
            patch = (labels == label).astype(np.uint8)
            core = cv2.erode(patch, near) > 0
            is_sharp = np.percentile(steps[(patch > 0) & ~core], 25) > 0.5 * np.median(patches[patch > 0])
            if is_sharp and np.count_nonzero(lines[core] > 70) <= 0.005 * np.count_nonzero(core):
                shapes |= cv2.dilate(patch, near) > 0
    return shapes
