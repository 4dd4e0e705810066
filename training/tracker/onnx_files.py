"""Writing a tracking network as ONNX."""

import warnings
from pathlib import Path

import numpy as np
import torch

from ladon.models.runtime import open_session


def export(network: torch.nn.Module, name: str, example: torch.Tensor, out: Path, free_axis: int | None = None) -> None:
    """Write ONNX with one named input, and check that it answers as the network does."""
    network.eval()
    axes = None if free_axis is None else {name: {free_axis: "length"}}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the newer exporter would add a dependency
        torch.onnx.export(network, (example,), str(out), input_names=[name], dynamic_axes=axes, dynamo=False)
    for answer, wanted in zip(open_session(out).run(None, {name: example.numpy()}), network(example), strict=True):
        np.testing.assert_allclose(answer, wanted.detach().numpy(), atol=5e-3, rtol=1e-3)
