"""Routing with something taken away."""

from collections.abc import Sequence

import torch
from torch import Tensor

from capsule_core.analysis.places import on_grid
from capsule_core.config import CapsNetConfig
from capsule_core.network import CapsNet
from capsule_core.routing import Routing, route


def even_routing(u_hat: Tensor, iterations: int) -> Routing:
    """Routing switched off, for a batch: nothing is added to b, so every iteration is the first."""
    first = route(u_hat, 1)
    quantities = (first.b, first.c, first.s, first.v, first.agreement)
    return Routing(u_hat, *(each.repeat_interleave(iterations, dim=1) for each in quantities))


def untrained(config: CapsNetConfig) -> CapsNet:
    """The same network with random weights, the same ones each time."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        return CapsNet(config).eval()


def capsules_of(config: CapsNetConfig, types: Sequence[int], cells: Sequence[int]) -> Tensor:
    """(I,) marks for every capsule of these types, or in these cells (row · grid + column)."""
    marks = on_grid(config, torch.zeros(config.primary_capsules, dtype=torch.bool)).flatten(1)
    marks[list(types)] = True
    marks[:, list(cells)] = True
    return marks.flatten()


def silence(u_hat: Tensor, marks: Tensor) -> Tensor:
    """Zero the votes, (…, I, J, D), of the marked inputs."""
    return u_hat.masked_fill(marks[:, None, None], 0)
