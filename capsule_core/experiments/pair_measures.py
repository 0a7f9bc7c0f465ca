"""Measuring what a network makes of two digits in one image."""

import torch
from torch import Tensor

from capsule_core.experiments.contenders import Network

LONG = 0.5  # a capsule longer than this says "present"


@torch.no_grad()
def decode_each(network: Network, v: Tensor, digits: Tensor) -> Tensor:
    """Decode K capsules of each image, one at a time: digits (N, K) -> (N, K, 1, H, W)."""
    return torch.stack([network.decode(v, column) for column in digits.T], dim=1)


def squared_error(decoded: Tensor, parts: Tensor) -> Tensor:
    """(N, K, 1, H, W) -> (N, K)."""
    return (decoded - parts).square().sum(dim=(2, 3, 4))


def mean(values: Tensor) -> float:
    return float(values.double().mean())
