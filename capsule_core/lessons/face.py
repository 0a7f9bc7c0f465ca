"""Eyes, a nose and a mouth vote for a face and for a boat."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.analysis import single
from capsule_core.lessons.matrices import Placement
from capsule_core.lessons.shapes import WHOLES
from capsule_core.routing import Routing, route

_PLACES, _PLACE_BLUR = torch.arange(-50.0, 51, 5), 5
_ANGLES, _ANGLE_BLUR = torch.arange(0.0, 360, 20), 25


def as_vote(pose: Placement) -> Tensor:
    """A pose as a unit vector: a soft bump on a grid of all poses.

    Equal poses then have a dot product of 1, and distant ones of 0. Plain coordinates would not do:
    a vote would count for more just by lying far from the origin.
    """
    turn = (_ANGLES - pose.angle + 180) % 360 - 180
    distances = (
        (_PLACES - pose.x) / _PLACE_BLUR,
        (_PLACES - pose.y) / _PLACE_BLUR,
        turn / _ANGLE_BLUR,
    )
    bump = torch.einsum("x,y,a->xya", *((-each.square() / 2).exp() for each in distances))
    return functional.normalize(bump.flatten(), dim=0)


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
