"""EM routing, from Hinton, Sabour and Frosst, "Matrix Capsules with EM Routing" (2018).

Each class fits a Gaussian to the votes (the M-step), and is present if they lie close together.
Each voter then goes to the classes whose Gaussians explain its vote (the E-step). Here c is that
paper's assignment R, s is the Gaussian's mean, and v points along it with the activation as its
length.

Departures from that paper. The last three are what makes so small a network learn at all.

- Poses are vectors and not 4×4 matrices, and the loss is the margin loss and not the spread loss.
- A rule sees only the votes, so a voter's activation comes from the length of its votes.
- A rule has no weights, so the two offsets of the activation are fixed and not learned.
- The variance has a floor.
- The E-step averages the log-density over the dimensions, where the paper sums it.
- A class's cost is scaled by its share of the voters over the mean share, not by the share itself.
"""

import math
from collections.abc import Iterator

from torch import Tensor
from torch.nn.functional import logsigmoid, normalize

from capsule_core.routing.rule import Iteration, Line, Rule

LEAST_VARIANCE = 0.1
OFFSET = -20.0  # the paper's β_a: a class is present if its cost is lower. Its β_u is 0
SHARPENING = 0.05  # how much the inverse temperature λ rises with each iteration
_NO_SHARE = 1e-6  # so that a blank image divides by something


def iterate(u_hat: Tensor, iterations: int) -> Iterator[Iteration]:
    # fmt: off
    power = u_hat.square().sum(dim=-1).mean(dim=-1, keepdim=True)
    voter_activation = power / (1 + power)                          # (B, I, 1)
    b = u_hat.new_zeros(u_hat.shape[:3])                            # (B, I, J)  line 1
    for t in range(iterations):                                     #            line 2
        c = b.softmax(dim=-1)                                       # (B, I, J)  line 3
        share = (c * voter_activation).sum(dim=1) + _NO_SHARE       # (B, J)
        weight = c * voter_activation / share[:, None]              # (B, I, J)
        s = (weight[..., None] * u_hat).sum(dim=1)                  # (B, J, D)  line 4
        squares = (u_hat - s[:, None]).square()                     # (B, I, J, D)
        variance = (weight[..., None] * squares).sum(dim=1) + LEAST_VARIANCE
        cost = share / share.mean(dim=-1, keepdim=True) * variance.log().sum(dim=-1) / 2
        logit = SHARPENING * (t + 1) * (OFFSET - cost)              # (B, J)
        v = logit.sigmoid()[..., None] * normalize(s, dim=-1)       # (B, J, D)  line 5
        fit = _log_density(squares, variance[:, None])              # (B, I, J)
        yield Iteration(b, c, s, v, weight=weight, variance=variance)
        b = logsigmoid(logit)[:, None] + fit                        # (B, I, J)  line 6
    # fmt: on


def _log_density(squares: Tensor, variance: Tensor) -> Tensor:
    """Of each vote under each class's Gaussian, for one dimension on average."""
    return -(squares / variance + (2 * math.pi * variance).log()).mean(dim=-1) / 2


LINES = (
    Line(1, "for all i, j: $b$ ← 0", "no voter has a preference yet", "b", in_loop=False),
    Line(2, "for $r$ iterations:", "the votes themselves never change", in_loop=False),
    Line(3, "for all i: $c_i$ ← $softmax$($b_i$)", "each voter shares itself out", "c"),
    Line(4, "for all j: $s$, $variance$ ← fit($c$, $u_hat$)", "M-step: a Gaussian for each", "s"),
    Line(
        5, "for all j: $v$ ← $activation$ $s$ / ‖$s$‖", "M-step: a narrow Gaussian is active", "v"
    ),
    Line(
        6,
        "for all i, j: $b$ ← log $activation$ + log p($u_hat$)",
        "E-step: which explains the vote?",
        "b",
    ),
)

RULE = Rule("em", iterate, LINES, measure="density")
