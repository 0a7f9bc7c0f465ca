"""A scalar neuron and a vector neuron, each with three inputs."""

from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.lessons.matrices import rotation
from capsule_core.squash import squash

# The scalar neuron's w, and the vector neuron's c. Couplings sum to 1 over outputs, not inputs.
WEIGHTS = torch.tensor([0.8, 0.5, 0.3])
BIAS = 0.1
W = torch.stack([rotation(angle)[:2, :2] for angle in (90, 0, -45)])
_VOTES = torch.tensor([[0.6, 0.3], [0.8, -0.3], [0.4, -0.3]])  # their weighted sum is (1, 0)


@dataclass(frozen=True)
class Neurons:
    x: Tensor  # (3,)
    weighted_x: Tensor
    a: Tensor
    h: Tensor
    u: Tensor  # (3, 2)
    u_hat: Tensor
    weighted_votes: Tensor
    s: Tensor
    v: Tensor


def neurons(x: float, y: float) -> Neurons:
    """Both neurons, on inputs turned and stretched so that s comes out at (x, y).

    The scalar neuron is given the first number of each input.
    """
    wanted = _VOTES @ torch.tensor([[x, y], [-y, x]], dtype=_VOTES.dtype)
    u = torch.linalg.solve(W, wanted)

    u_hat = torch.einsum("idk,ik->id", W, u)
    weighted_votes = WEIGHTS[:, None] * u_hat
    s = weighted_votes.sum(dim=0)

    weighted_x = WEIGHTS * u[:, 0]
    a = weighted_x.sum() + BIAS
    return Neurons(u[:, 0], weighted_x, a, a.relu(), u, u_hat, weighted_votes, s, squash(s))
