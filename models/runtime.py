"""onnxruntime, set up to stay offline and to leave the other cores alone. Import it from here only."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

# From 1.29 onnxruntime sends telemetry unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()

WEIGHTS = Path(__file__).with_name("weights")


def open_session(model: Path | bytes) -> Any:
    """A one-thread session. Our networks are small, so more threads only burn CPU."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    content = model if isinstance(model, bytes) else model.read_bytes()
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])


def tracker_session(name: str) -> Any:
    """One of the tracker's networks: the shipped one, unless ``networks_in`` names a folder."""
    return _shared_session(_folder.get() / f"{name}.onnx")


@contextmanager
def networks_in(folder: Path) -> Iterator[None]:
    """Within the block, this thread's tracker uses the networks in a folder."""
    before = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(before)


_folder, _shared_session = ContextVar("folder", default=WEIGHTS), cache(open_session)
