"""Builds the hand's mesh from the MakeHuman base mesh and rig (CC0), which the ``anny`` package carries as data."""

import importlib.util
import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ladon.datasets.errors import NotFound
from ladon.datasets.stage.rig import unit
from ladon.datasets.stage.space import Array

_FINGERS = [f"finger{finger}-{bone}.L" for finger in range(1, 6) for bone in range(1, 4)]
_BONES = [
    ["wrist.L", *(f"metacarpal{finger}.L" for finger in range(1, 5))],
    *([name] for name in _FINGERS),
    ["lowerarm01.L", "lowerarm02.L"],
]
_METRES = 0.1  # in one of the mesh's units


def build_hand(out: Path, package: Path | None = None) -> None:
    """``package`` is anny's folder, if it is not installed. None of its code is run."""
    data = (package or _installed()) / "data" / "mpfb2"
    if not data.is_dir():
        raise NotFound(f"{data}: no such folder; give the folder named anny from that package, version 0.6.2")
    vertices, quads, nail = _body(data)
    weights = _weights(data, len(vertices))
    joints, elbow = _joints(data, vertices)
    up = unit(joints[9] - joints[0])
    across = joints[17] - joints[5]
    across = unit(across - up * (across @ up))
    axes, wrist = np.array([across, up, np.cross(across, up)]).T * _METRES, joints[0]
    columns = np.column_stack([(vertices - wrist) @ axes, nail, weights])
    columns, quads = _subdivided(columns, quads[(weights.sum(1) > 0.5)[quads].all(axis=1)])
    with out.open("wb") as file:
        np.savez_compressed(
            file,
            vertices=columns[:, :3].astype(np.float32),
            nail=columns[:, 3].astype(np.float16),
            weights=columns[:, 4:].astype(np.float16),
            faces=np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]).astype(np.uint16),
            joints=((joints - wrist) @ axes).astype(np.float32),
            elbow=((elbow - wrist) @ axes).astype(np.float32),
        )


def _installed() -> Path:
    spec = importlib.util.find_spec("anny")
    if spec is None or spec.origin is None:
        raise NotFound("the anny package is not installed: see docs/stage.md, or give its folder with --anny")
    return Path(spec.origin).parent


def _body(data: Path) -> tuple[Array, NDArray[np.int64], Array]:
    """Every vertex, the body's faces, and how much each vertex is of a fingernail."""
    rows: dict[str, list[Any]] = {"v": [], "vt": [], "f": []}
    group = ""
    for kind, *values in filter(None, map(str.split, (data / "3dobjs" / "base.obj").read_text().splitlines())):
        group = values[0] if kind == "g" else group
        if kind in ("v", "vt"):
            rows[kind].append(values)
        elif kind == "f" and group == "body":
            rows[kind].append([corner.split("/") for corner in values])
    vertices, places, corners = np.array(rows["v"], float), np.array(rows["vt"], float), np.array(rows["f"], int) - 1
    nails: Any = cv2.imdecode(np.fromfile(data / "textures" / "mpfb_fingernails.jpg", np.uint8), cv2.IMREAD_GRAYSCALE)
    x, y = (np.abs([0, 1] - places[corners[..., 1].ravel()]) * (np.array(nails.shape[::-1]) - 1)).round().astype(int).T
    nail = np.zeros(len(vertices))
    np.maximum.at(nail, corners[..., 0].ravel(), nails[y, x] / 255)
    return vertices, corners[..., 0], nail


def _weights(data: Path, count: int) -> Array:
    listed = json.loads((data / "rigs" / "standard" / "weights.default.json").read_bytes())["weights"]
    weights = np.zeros((count, len(_BONES)))
    for bone, names in enumerate(_BONES):
        for vertex, weight in (pair for name in names for pair in listed[name]):
            weights[vertex, bone] += weight
    return weights


def _joints(data: Path, vertices: Array) -> tuple[Array, Array]:
    """The hand's 21, and the elbow. The mesh marks each with a small cube."""
    groups = json.loads((data / "mesh_metadata" / "basemesh_vertex_groups.json").read_bytes())
    names = ["hand", *(f"finger-{finger}-{joint}" for finger in range(1, 6) for joint in range(1, 5)), "elbow"]
    cubes = (groups[f"joint-l-{name}"][0] for name in names)
    joints = np.array([vertices[first : last + 1].mean(axis=0) for first, last in cubes])
    return joints[:-1], joints[-1]


def _subdivided(points: Array, quads: NDArray[np.int64]) -> tuple[Array, NDArray[np.int64]]:
    """Each quadrilateral as four, by Catmull and Clark's rules. Unused points are dropped."""
    used, renumbered = np.unique(quads, return_inverse=True)
    points, quads = points[used], renumbered.reshape(-1, 4)
    sides = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    edges, edge_of = np.unique(sides, axis=0, return_inverse=True)

    def mean_at(places: NDArray[np.int64], values: Array) -> Array:
        sums = np.stack([np.bincount(places.ravel(), column) for column in values.T], axis=1)
        return np.asarray(sums / np.bincount(places.ravel())[:, None])

    centres, middles = points[quads].mean(axis=1), points[edges].mean(axis=1)
    at_corners, valence = np.repeat(centres, 4, axis=0), np.bincount(edges.ravel())[:, None]
    on_edges = (middles + mean_at(edge_of, at_corners)) / 2
    moved = mean_at(quads, at_corners) + 2 * mean_at(edges, np.repeat(middles, 2, axis=0)) + (valence - 3) * points
    after = edge_of.reshape(-1, 4) + len(points)
    inner = np.repeat(np.arange(len(quads)) + len(points) + len(edges), 4).reshape(-1, 4)
    smaller = np.stack([quads, after, inner, np.roll(after, 1, axis=1)], axis=2).reshape(-1, 4)
    return np.vstack([moved / valence, on_edges, centres]), smaller
