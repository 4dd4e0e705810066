"""The training loop and the export that both tracking networks share."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from ladon.models.runtime import open_session

Report = Callable[[str], None]
_CHECKPOINT_EVERY = 250


def fit(
    network: torch.nn.Module, batch_loss: Callable[[], torch.Tensor], steps: int, checkpoint: Path, report: Report
) -> None:
    """Train for so many steps, going on from the checkpoint if there is one."""
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03)
    done, losses = 0, []
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    network.train()
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = 5e-3 * min(step / 100, 1, 2 * (1.005 - step / steps))
        loss = batch_loss()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        losses.append(loss.item())
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save({"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, partial)
            partial.replace(checkpoint)
            report(f"{checkpoint.stem}: step {step} of {steps}, loss {np.mean(losses):.3f}")
            losses.clear()


def export(network: torch.nn.Module, name: str, example: torch.Tensor, out: Path, free_axis: int | None = None) -> None:
    """Write ONNX with one named input, and check that it answers as the network does."""
    network.eval()
    axes = None if free_axis is None else {name: {free_axis: "length"}}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the newer exporter would add a dependency
        torch.onnx.export(network, (example,), str(out), input_names=[name], dynamic_axes=axes, dynamo=False)
    (answer,) = open_session(out).run(None, {name: example.numpy()})
    np.testing.assert_allclose(answer, network(example).detach().numpy(), atol=5e-3)
