"""A matcher's ONNX file: the network that embeds sketches, with its version and calibration."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ladon.datasets.errors import BadInput, NotFound
from ladon.models.matcher.calibration import Calibration
from ladon.models.matcher.likeness import CHANNELS, HARMONICS, Embeddings
from ladon.models.matcher.sketch import Sketch, batch_of
from ladon.models.runtime import WEIGHTS, open_session

SHIPPED = WEIGHTS / "matcher.onnx"
FORMAT = "ladon-matcher-1"
"""Names the layout of the input, the output and the metadata."""

_BATCH = 16
_PROBES = [[np.array([0, 1j, 1 + 1j])], [np.exp(1j * np.linspace(0, 2 * np.pi, 17))]]


class Encoder:
    def __init__(self, path: Path) -> None:
        """A file that is not a working matcher is refused here, before anything relies on it."""
        try:
            self._session = open_session(path)
            metadata = self._session.get_modelmeta().custom_metadata_map
            if metadata.get("format") != FORMAT:
                raise ValueError(f"it is not marked {FORMAT}")
            self.version: str = metadata["version"]
            self.calibration = Calibration(**json.loads(metadata["calibration"]))
            self._try_out()
        except FileNotFoundError:
            raise NotFound(f"{path}: no such model file") from None
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise BadInput(f"{path} is corrupt, or not a matcher model: {error}") from error

    def __call__(self, sketches: Sequence[Sketch]) -> Embeddings:
        embeddings = np.empty((len(sketches), HARMONICS, CHANNELS), np.complex64)
        for start in range(0, len(sketches), _BATCH):
            (pairs,) = self._session.run(None, {"pieces": batch_of(sketches[start : start + _BATCH])})
            embeddings[start : start + _BATCH] = pairs.view(np.complex64)[..., 0]
        return embeddings

    def mirrored(self, sketches: Sequence[Sketch]) -> Embeddings:
        """Two symbols are as alike as their mirror images, but the network errs differently on those."""
        return self([[line.conj() for line in sketch] for sketch in sketches])

    def _try_out(self) -> None:
        corner, circle = self(_PROBES)
        if not np.allclose([np.linalg.norm(corner), np.linalg.norm(circle)], 1, atol=1e-3):
            raise ValueError("its output is not an embedding")
        if np.allclose(corner, circle, atol=1e-5):
            raise ValueError("it cannot tell a corner from a circle")
