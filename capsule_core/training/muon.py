"""Muon: momentum whose update is made orthogonal, so that weak directions learn as fast as strong.

In a short run on overlapping digits it ends at a lower error than Adam, at about the same cost.
"""

import math

import torch
from torch import Tensor

_MOMENTUM = 0.95
_DECAY = 0.1
_ADAM_RMS = 0.2  # the typical size of Adam's update, so that one learning rate suits both
_POLYNOMIAL = (3.4445, -4.775, 2.0315)  # drives every singular value close to 1 in five rounds


def orthogonalised(matrix: Tensor) -> Tensor:
    """Keep a matrix's singular vectors and even out its singular values (Newton–Schulz)."""
    a, b, c = _POLYNOMIAL
    x: Tensor = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = a * x + (b * gram + c * gram @ gram) @ x
    return x


@torch.no_grad()
def muon_step(weight: Tensor, momentum: Tensor, rate: float, dtype: torch.dtype) -> None:
    """Update a layer's weight and its momentum in place, and use up its gradient."""
    assert weight.grad is not None
    momentum.lerp_(weight.grad, 1 - _MOMENTUM)
    ahead = weight.grad.lerp(momentum, _MOMENTUM).flatten(1)  # (outputs, all that each one sees)
    update = orthogonalised(ahead.to(dtype)).view(weight.shape)
    weight.mul_(1 - rate * _DECAY).sub_(
        update, alpha=rate * _ADAM_RMS * math.sqrt(max(ahead.shape))
    )
    weight.grad = None
