"""Eyes, a nose and a mouth vote for a face and for a boat."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.analysis import single
from capsule_core.lessons.matrices import Placement
from capsule_core.lessons.shapes import WHOLES
from capsule_core.routing import Routing, route

_OPPOSITE = 22  # two places this far apart are written as opposite directions


def as_vote(pose: Placement) -> Tensor:
    """A pose as a unit vector, so that equal poses point one way and different ones cancel.

    Plain coordinates would not do: a vote would count for more just by lying far from the origin.
    """
    angles = torch.tensor([pose.x / _OPPOSITE, pose.y / _OPPOSITE, pose.angle / 180]) * math.pi
    return torch.cat([angles.cos(), angles.sin()]) / math.sqrt(len(angles))


@dataclass(frozen=True)
class Election:
    predictions: list[list[Placement]]  # [part][whole]: where that part expects that whole
    routing: Routing


def elect(parts: Mapping[str, Placement], iterations: int) -> Election:
    # W_ij is the inverse of the part's place in the whole: it leads from the part back out.
    predictions = [
        [Placement.of(at.matrix @ whole[name].matrix.inverse()) for whole in WHOLES.values()]
        for name, at in parts.items()
    ]
    u_hat = torch.stack([torch.stack([as_vote(pose) for pose in row]) for row in predictions])
    return Election(predictions, single(route(u_hat[None], iterations)))
