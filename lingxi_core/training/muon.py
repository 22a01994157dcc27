"""Muon for a CPU. Torch's own works in bfloat16, which most CPUs do fifty times slower."""

import math
from typing import Any

import torch
from torch import Tensor


class FloatMuon(torch.optim.Muon):
    """The same update and the same state, so that a run can move between devices."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for matrix in group["params"]:
                state, keep = self.state[matrix], group["momentum"]
                momentum = state.setdefault("momentum_buffer", torch.zeros_like(matrix))
                direction = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - keep), keep)
                # As large as AdamW's step, so that one rate serves both.
                size = group["lr"] * 0.2 * math.sqrt(max(matrix.shape))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.sub_(_orthogonal(direction, group), alpha=size)


def _orthogonal(matrix: Tensor, group: dict[str, Any]) -> Tensor:
    """By Newton-Schulz steps, which bring every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T, group).T
    a, b, c = group["ns_coefficients"]
    x: Tensor = matrix / matrix.norm().clamp_min(group["eps"])
    for _ in range(group["ns_steps"]):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x
