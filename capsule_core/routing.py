"""Routing votes by a rule, and the record that this leaves.

Shapes: B images, I input capsules, J output capsules of D dimensions, r iterations.
"""

from dataclasses import dataclass, field
from numbers import Integral

import torch
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.rule import Rule, find_rule
from capsule_core.rules import dynamic


@dataclass(frozen=True, repr=False)
class Routing:
    """Every quantity of every iteration."""

    u_hat: Tensor  # (B, I, J, D)  the votes
    b: Tensor  # (B, r, I, J)  the logits that the iteration starts from
    c: Tensor  # (B, r, I, J)  the couplings, softmax(b)
    s: Tensor  # (B, r, J, D)
    v: Tensor  # (B, r, J, D)
    agreement: Tensor  # (B, r, I, J)  û · v, which dynamic routing adds to b
    rule: Rule = field(default=dynamic.RULE, kw_only=True)

    @property
    def lengths(self) -> Tensor:
        """(B, r, J): how present each output is. They need not sum to 1."""
        lengths: Tensor = self.v.norm(dim=-1)
        return lengths

    @property
    def iterations(self) -> int:
        return self.c.shape[1]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._sizes()})"

    def _sizes(self) -> str:
        shape = " × ".join(map(str, self.u_hat.shape))
        return (
            f"votes {shape} (batch × inputs × outputs × dimensions), "
            f"rule {self.rule.name[:40]!r}, iterations {self.iterations}"
        )


def route(u_hat: Tensor, iterations: int = 3, rule: str | Rule = "dynamic") -> Routing:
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
    rule = find_rule(rule)
    steps = zip(*rule.iterate(u_hat, iterations), strict=True)
    return Routing(u_hat, *(torch.stack(quantity, dim=1) for quantity in steps), rule=rule)
