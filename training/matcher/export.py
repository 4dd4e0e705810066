"""Between PyTorch and ONNX, both ways: the shipped file alone is enough to go on training from."""

import io
import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx
import torch

from ladon.datasets.errors import BadInput
from ladon.datasets.files import written_whole
from ladon.models.matcher.calibration import Calibration
from ladon.models.matcher.encoder import FORMAT, Encoder
from ladon.models.matcher.sketch import Sketch, batch_of
from ladon.training.matcher.network import Network

TOLERANCE = 1e-3


def export(network: Network, out: Path, version: str, calibration: Calibration, checks: Sequence[Sketch]) -> float:
    """Write ``out`` only if it embeds ``checks`` as the network does. Returns the largest difference."""
    pieces = torch.from_numpy(batch_of(checks))
    model = _traced(network.eval(), pieces[:2])
    metadata = {"format": FORMAT, "version": version, "calibration": json.dumps(asdict(calibration))}
    onnx.helper.set_model_props(model, metadata)
    out.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(out) as draft:
        draft.write_bytes(model.SerializeToString())
        with torch.no_grad():
            expected = torch.view_as_complex(network(pieces).contiguous()).numpy()
        difference = float(np.abs(Encoder(draft)(checks) - expected).max())
        if not difference < TOLERANCE:
            raise RuntimeError(f"the exported model differs from the trained network by {difference:.2g}")
    return difference


def network_from(path: Path) -> Network:
    network = Network()
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in onnx.load(path).graph.initializer}
    for name, tensor in network.state_dict().items():
        if not tensor.is_floating_point():
            continue
        if name not in stored or stored[name].shape != tensor.shape:
            raise BadInput(f"{path} cannot be trained further: it has no weights for {name}")
        tensor.copy_(torch.tensor(stored[name]))
    return network.eval()


def _traced(network: Network, pieces: torch.Tensor) -> onnx.ModelProto:
    """Nothing is folded or merged, so every weight keeps its name. onnxruntime folds them when it loads."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter needs another package, and renames the weights.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network,
            (pieces,),
            buffer,  # type: ignore[arg-type]
            input_names=["pieces"],
            output_names=["embedding"],
            dynamic_axes={"pieces": {0: "symbols", 1: "pieces"}, "embedding": {0: "symbols"}},
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
