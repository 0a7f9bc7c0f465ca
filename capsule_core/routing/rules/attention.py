"""Self-attention routing, from Mazzia, Salvetti and Chiaberge, "Efficient-CapsNet" (2021).

There is no loop. A vote is compared with all the votes for its class, and not with their result.

Departures from that paper:

- It adds a learned prior to c. A rule here has no weights, so there is none, and c sums to 1.
- It has a squash of its own. This is Eq. 1 of the 2017 paper, so that lengths mean the same under
  every rule.
- It divides the scores by the root of a primary capsule's size. A rule sees only the votes, so this
  divides by the root of theirs.
"""

from collections.abc import Iterator
from itertools import repeat

import torch
from torch import Tensor

from capsule_core.routing.rule import Iteration, Line, Rule
from capsule_core.routing.squash import squash


def iterate(u_hat: Tensor, iterations: int) -> Iterator[Iteration]:
    # fmt: off
    all_votes = u_hat.sum(dim=1, keepdim=True)                      # (B, 1, J, D)
    b = (u_hat * all_votes).sum(dim=-1) / u_hat.shape[-1] ** 0.5    # (B, I, J)  line 1
    c = b.softmax(dim=-1)                                           # (B, I, J)  line 2
    s = torch.einsum("bij,bijd->bjd", c, u_hat)                     # (B, J, D)  line 3
    v = squash(s)                                                   # (B, J, D)  line 4
    # fmt: on
    return repeat(Iteration(b, c, s, v), iterations)  # a second pass changes nothing


LINES = (
    Line(
        1,
        "for all i, j: $b$ ← $u_hat$ · $all_votes$ / √d",
        "each vote is compared with all the votes for its output",
        "b",
        in_loop=False,
    ),
    Line(2, "for all i: $c_i$ ← $softmax$($b_i$)", "each voter shares itself out", "c"),
    Line(3, "for all j: $s$ ← $sum$ $c$ $u_hat$", "each output adds up its weighted votes", "s"),
    Line(4, "for all j: $v$ ← $squash$($s$)", "done: there is no loop", "v"),
)

RULE = Rule("attention", iterate, LINES, loops=False, squashes=True)
