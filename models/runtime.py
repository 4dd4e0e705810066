"""onnxruntime, set up to stay offline and to leave the other cores alone. Import it from here only."""

import os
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
