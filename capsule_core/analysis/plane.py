"""A flat view of one output's votes, which stays put from one iteration to the next."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.routing import Routing


@dataclass(frozen=True)
class Plane:
    votes: Tensor  # (I, 2)
    v: Tensor  # (r, 2)


def vote_plane(routing: Routing, output: int) -> Plane:
    """The first axis is the final v_j; the second is the main direction of what that leaves."""
    votes = routing.u_hat[:, output]
    along = functional.normalize(routing.s[-1, output], dim=0, eps=1e-30)
    rest = (votes - torch.outer(votes @ along, along)).double()
    spreads, directions = torch.linalg.eigh(rest.T @ rest)
    across = directions[:, -1].to(votes.dtype)
    # An eigenvector's sign is arbitrary, and with no spread at all so is its direction.
    across = across * across[across.abs().argmax()].sign() * (spreads[-1] > 1e-10)
    basis = torch.stack([along, across], dim=1)  # (D, 2)
    return Plane(votes @ basis, routing.v[:, output] @ basis)
