"""Stand-ins for what the renderer needs and the repository does not hold: a hand's mesh, and cut-out photographs."""

import json

import cv2
import numpy as np
import pytest

from ladon.datasets.errors import BadInput
from ladon.datasets.stage.renderer import Renderer

JOINTS = np.array([[0, 0, 0]] + [[0.02 * f - 0.04, 0.095 + 0.025 * k, 0] for f in range(5) for k in range(4)])


def bead_hand(folder):
    """A mesh with an octahedron at each joint. Skips the test where nothing can be rendered."""
    pytest.importorskip("moderngl", reason="needs the train extra")
    try:
        Renderer()
    except BadInput as error:
        pytest.skip(str(error))
    corners = np.vstack([np.eye(3), -np.eye(3)]) * 0.01
    sides = np.array([[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]])
    bones = [0] + [1 + 3 * finger + min(k, 2) for finger in range(5) for k in range(4)]
    np.savez(
        folder / "hand.npz",
        joints=JOINTS,
        vertices=(JOINTS[:, None] + corners).reshape(-1, 3),
        faces=np.vstack([sides + 6 * bead for bead in range(21)]),
        weights=np.eye(17)[np.repeat(bones, 6)],
        nail=np.zeros(126),
    )
    return folder / "hand.npz"


def painted_cutouts(folder):
    """A red palm and a blue pointer, each a disc at every joint."""
    pixels = JOINTS[:, :2] * [600, -600] + [112, 150]
    for kind, colour in (("palms", (60, 60, 220, 255)), ("pointers", (220, 60, 60, 255))):
        picture = np.zeros((224, 224, 4), np.uint8)
        for joint in pixels.round().astype(int).tolist():
            cv2.circle(picture, joint, 8, colour, cv2.FILLED)
        (folder / "cutouts" / kind).mkdir(parents=True)
        cv2.imwrite(str(folder / "cutouts" / kind / "hand.png"), picture)
        (folder / "cutouts" / kind / "hand.json").write_text(json.dumps(pixels.tolist()))
    return folder / "cutouts"
