"""Routing by agreement: Procedure 1 of Sabour, Frosst and Hinton (2017).

Shapes: B images, I input capsules, J output capsules of D dimensions, r iterations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.errors import InputError


def squash(s: Tensor, dim: int = -1) -> Tensor:
    """Keep a vector's direction and bring its length into [0, 1).

    The paper's ‖s‖² / (1 + ‖s‖²) · s / ‖s‖, with one ‖s‖ cancelled so that 0 maps to 0.
    """
    length = torch.linalg.vector_norm(s, dim=dim, keepdim=True)
    squashed: Tensor = s * (length / (1 + length**2))
    return squashed


class Iteration(NamedTuple):
    b: Tensor
    c: Tensor
    s: Tensor
    v: Tensor
    agreement: Tensor


@dataclass(frozen=True)
class Routing:
    """Every quantity of every iteration."""

    u_hat: Tensor  # (B, I, J, D)  the votes
    b: Tensor  # (B, r, I, J)  the logits that the iteration starts from
    c: Tensor  # (B, r, I, J)  the couplings, softmax(b)
    s: Tensor  # (B, r, J, D)
    v: Tensor  # (B, r, J, D)
    agreement: Tensor  # (B, r, I, J)  û · v, which the iteration adds to b

    @property
    def lengths(self) -> Tensor:
        """(B, r, J): how present each output is. They need not sum to 1."""
        lengths: Tensor = self.v.norm(dim=-1)
        return lengths


def iterate(u_hat: Tensor, iterations: int) -> Iterator[Iteration]:
    """The routing loop. Gradients treat c as a constant, so they flow through the votes alone."""
    # fmt: off
    b = u_hat.new_zeros(u_hat.shape[:3])                    # (B, I, J)  no preference yet
    for _ in range(iterations):
        c = b.softmax(dim=-1)                               # (B, I, J)  each input's shares
        s = torch.einsum("bij,bijd->bjd", c, u_hat)         # (B, J, D)  weighted sum of votes
        v = squash(s)                                       # (B, J, D)
        agreement = torch.einsum("bijd,bjd->bij", u_hat, v).detach()
        yield Iteration(b, c, s, v, agreement)
        b = b + agreement
    # fmt: on


def route(u_hat: Tensor, iterations: int = 3) -> Routing:
    """Route any votes of shape (B, I, J, D), and record each step."""
    if not isinstance(u_hat, Tensor):
        raise InputError("bad_votes", f"Votes must be a torch tensor, not {type(u_hat).__name__}.")
    if u_hat.ndim != 4 or 0 in u_hat.shape[1:] or not u_hat.is_floating_point():
        raise InputError(
            "bad_votes",
            "Votes must be floating-point numbers of shape (batch, inputs, outputs, dimensions), "
            f"not {u_hat.dtype} of shape {tuple(u_hat.shape)}.",
        )
    if not isinstance(iterations, int | Integral) or iterations < 1:
        raise InputError("bad_iterations", f"Routing needs 1 or more iterations, not {iterations}.")
    steps = zip(*iterate(u_hat, iterations), strict=True)
    return Routing(u_hat, *(torch.stack(quantity, dim=1) for quantity in steps))
