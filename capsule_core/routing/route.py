"""Routing votes by a rule, and the record that this leaves.

Shapes: B images, I input capsules, J output capsules of D dimensions, r iterations.
"""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral

import torch
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.routing.rule import Iteration, Rule, find_rule
from capsule_core.routing.rules import dynamic


@dataclass(frozen=True, repr=False)
class Routing:
    """Every quantity of every iteration."""

    u_hat: Tensor  # (B, I, J, D)  the votes
    b: Tensor  # (B, r, I, J)  the logits that the iteration starts from
    c: Tensor  # (B, r, I, J)  the couplings, softmax(b)
    s: Tensor  # (B, r, J, D)
    v: Tensor  # (B, r, J, D)
    agreement: Tensor  # (B, r, I, J)  û · v, which dynamic routing adds to b
    _: KW_ONLY
    rule: Rule = dynamic.RULE
    # Only a rule that fits Gaussians has these two. Its s is then their mean.
    weight: Tensor | None = None  # (B, r, I, J)  of each vote in s, where that is not c
    variance: Tensor | None = None  # (B, r, J, D)

    @property
    def steps(self) -> dict[str, Tensor]:
        """All that was recorded of each iteration, by name."""
        named = ((name, getattr(self, name)) for name in Iteration._fields)
        return {name: values for name, values in named if values is not None}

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
    steps = [_with_agreement(step, u_hat)._asdict() for step in rule.run(u_hat, iterations)]
    recorded = {
        name: torch.stack([step[name] for step in steps], dim=1)
        for name in Iteration._fields
        if all(step[name] is not None for step in steps)
    }
    return Routing(u_hat, **recorded, rule=rule)


def _with_agreement(step: Iteration, u_hat: Tensor) -> Iteration:
    if step.agreement is not None:
        return step
    return step._replace(agreement=torch.einsum("bijd,bjd->bij", u_hat, step.v).detach())
