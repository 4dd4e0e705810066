"""A filmed clip on disk: H.264 video, and JSON with the card, the answer, the scene and each frame's truth."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, Protocol

import av
import numpy as np

from ladon.datasets.files import write_whole
from ladon.datasets.stage.exposure import spoiled
from ladon.datasets.stage.renderer import Picture
from ladon.datasets.stage.scene import Scene
from ladon.datasets.stage.space import Array

Filmed = tuple[Picture, dict[str, Any]]
"""A BGR frame, and its truth."""


class Camera(Protocol):
    def film(self, path: Array, scene: Scene) -> Iterator[Filmed]:
        """A frame for each row of a ``fingertip_path``."""


def truth_of(row: Array, palm: Array, drawer: Array) -> dict[str, Any]:
    """From a row of the fingertip's path, and both hands' joints in pixels."""
    return {
        "touching": bool(row[3]),
        "tip_mm": (row[:3] * [1000, -1000, 1000]).round(2).tolist(),
        "palm_px": palm.round(1).tolist(),
        "drawer_px": drawer.round(1).tolist(),
    }


def record(camera: Camera, path: Array, scene: Scene, video: Path, **labels: Any) -> None:
    """The JSON is written last, so a clip that has one is whole."""
    frames = []

    def images() -> Iterator[Picture]:
        for image, truth in camera.film(path, scene):
            frames.append(truth)
            yield image

    encode(spoiled(images(), len(path), scene), (scene.width, scene.height), scene.fps, video)
    truth = {**labels, "scene": asdict(scene), "frames": frames}
    write_whole(video.with_suffix(".json"), json.dumps(truth, separators=(",", ":")).encode())


def encode(images: Iterable[Picture], size: tuple[int, int], fps: int, video: Path) -> None:
    with av.open(str(video), "w", format="mp4") as container:
        stream = container.add_stream("libx264", fps, {"preset": "veryfast", "crf": "25"})
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p"
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="bgr24")))
        container.mux(stream.encode())
