"""Which inputs matter. Most of a network's primary capsules are nearly silent for any one image."""

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.routing import Routing

SHOWN_VOTERS = 40  # of the strongest, wherever all would be too many to read


def contributions(routing: Routing, iteration: int = -1) -> Tensor:
    """(I, J): c_ij û_j|i · v_j / ‖v_j‖. It is signed, and its sum over i is ‖s_j‖."""
    direction = functional.normalize(routing.s[iteration], dim=-1, eps=1e-30)
    return routing.c[iteration] * (routing.u_hat * direction).sum(dim=-1)


def strongest(routing: Routing) -> Tensor:
    """All inputs, by how much they add to or take from the outputs that end up long."""
    influence = contributions(routing).abs() @ routing.lengths[-1]
    return influence.argsort(descending=True, stable=True)


def ranked_outputs(routing: Routing, iteration: int = -1) -> list[int]:
    """The winner, the runner-up, and the rest."""
    return routing.lengths[iteration].argsort(descending=True, stable=True).tolist()


def share(routing: Routing, voters: Tensor, output: int) -> float:
    """The part of the final ‖s_j‖ that these voters give. Past 1, the others pull against it."""
    support = contributions(routing)[:, output]
    return float(torch.nan_to_num(support[voters].sum() / support.sum(), posinf=0, neginf=0))
