"""Gestures for tests: our deck's symbols, as different people might draw them."""

import json
import zlib

import numpy as np
import pytest

from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.gestures.gesture import Gesture, Verdict
from ladon.models.matcher.noise import camera_noise
from ladon.store.gesture_store import Entry

SHAPES = ("star", "circle", "zigzag", "plus", "spiral")


def strokes_of(shape, hand=None):
    """The deck's own strokes, or with any `hand`, a wobbly copy that only that hand gives."""
    strokes = our_symbols()[f"ladon/{shape}"].strokes
    if hand is None:
        return strokes
    return camera_noise(strokes, np.random.default_rng(zlib.crc32(f"{shape} {hand}".encode())), 0.4)


def entry(shape="star", writer="Аня", *, hand=None, certainty=0.0, mark=None, **more):
    """Confirmed as the deck's symbol, unless `label` says otherwise."""
    verdict = Verdict(more.pop("label", f"ladon/{shape}"), mark)
    return Entry(Gesture(strokes_of(shape, (writer, hand)), writer, verdict, **more), certainty)


def card_json(*pictures):
    """Symbols named a to e, pictured as these shapes."""
    shapes = pictures or SHAPES
    return {"symbols": [{"name": name, "strokes": strokes_of(s)} for name, s in zip("abcde", shapes, strict=True)]}


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def add_model(workspace, version):
    """The shipped network under another version, stored as if it had been trained."""
    from ladon.models.matcher.matching import SHIPPED
    from ladon.store.model_store import ModelStore

    onnx = pytest.importorskip("onnx", reason="the train extra is not installed")
    model = onnx.load(SHIPPED)
    next(item for item in model.metadata_props if item.key == "version").value = version
    models = ModelStore(workspace.data_dir, workspace.database)
    file = workspace.data_dir / "made.onnx"
    file.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, file)
    tested = {"trials": 9, "before": {"errors": 2}, "after": {"errors": 1}}
    split = {"by": "writer", "learned": {"gestures": 8}, "held_back": {"gestures": 2}}
    report = {"version": version, "held_back": tested, "general": tested, "split": split, "verdict": "better"}
    models.add(version, file, b"\x89PNG", report)
    return models


def corrupt(models, version):
    """Change a few weights. The file still loads."""
    file = models.verified_file(version)
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
