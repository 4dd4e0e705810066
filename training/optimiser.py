"""Muon for the hidden layers and Adam for the rest.

PyTorch's own Muon takes no convolutions and works in bfloat16, which most CPUs only emulate.
"""

from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.9


class Optimiser:
    def __init__(self, network: nn.Module, rate: float, decay: float) -> None:
        self.rate, self.decay = rate, decay
        self.hidden = [p for name, p in network.named_parameters() if p.ndim > 1 and not name.startswith("head")]
        self.velocities = [torch.zeros_like(weights) for weights in self.hidden]
        others = [p for p in network.parameters() if all(p is not weights for weights in self.hidden)]
        self.adam = torch.optim.Adam(others, betas=(0.9, 0.98))

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """Apply the gradients at ``pace`` times the full rate, and clear them."""
        rate = self.rate * pace
        for weights, velocity in zip(self.hidden, self.velocities, strict=True):
            assert weights.grad is not None
            velocity.lerp_(weights.grad, 1 - MOMENTUM)
            update = _orthogonalised(weights.grad.lerp(velocity, MOMENTUM).reshape(len(weights), -1))
            weights.mul_(1 - rate * self.decay).sub_(update.reshape(weights.shape), alpha=rate)
            weights.grad = None
        self.adam.param_groups[0]["lr"] = rate / 5
        self.adam.step()
        self.adam.zero_grad()

    def state_dict(self) -> dict[str, Any]:
        return {"velocities": self.velocities, "adam": self.adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.velocities = state["velocities"]
        self.adam.load_state_dict(state["adam"])


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps, which bring the singular values of a wide matrix near 1."""
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
