"""Routing by agreement: Procedure 1 of Sabour, Frosst and Hinton (2017).

One departure from the paper, for speed: the backward pass treats c as a constant, so gradients
flow through the votes alone.
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from capsule_core.routing.fast_dynamic import last_iteration
from capsule_core.routing.rule import Iteration, Line, Rule
from capsule_core.routing.squash import squash


def iterate(u_hat: Tensor, iterations: int) -> Iterator[Iteration]:
    # fmt: off
    b = u_hat.new_zeros(u_hat.shape[:3])                    # (B, I, J)  line 2
    for _ in range(iterations):                             #            line 3
        c = b.softmax(dim=-1)                               # (B, I, J)  line 4, Eq. 3
        s = torch.einsum("bij,bijd->bjd", c, u_hat)         # (B, J, D)  line 5, Eq. 2
        v = squash(s)                                       # (B, J, D)  line 6, Eq. 1
        agreement = torch.einsum("bijd,bjd->bij", u_hat, v) # (B, I, J)  line 7, û · v
        yield Iteration(b, c, s, v, agreement.detach())
        b = b + agreement.detach()                          # (B, I, J)  line 7
    # fmt: on


LINES = (
    Line(2, "for all i, j: $b$ ← 0", "no voter has a preference yet", "b", in_loop=False),
    Line(3, "for $r$ iterations:", "the votes themselves never change", in_loop=False),
    Line(4, "for all i: $c_i$ ← $softmax$($b_i$)", "each voter shares itself out", "c"),
    Line(5, "for all j: $s$ ← $sum$ $c$ $u_hat$", "each output adds up its weighted votes", "s"),
    Line(6, "for all j: $v$ ← $squash$($s$)", "same direction, length below 1", "v"),
    Line(7, "for all i, j: $b$ ← $b$ + $u_hat$ · $v$", "agreement earns a larger share", "b"),
)

RULE = Rule("dynamic", iterate, LINES, fast=last_iteration, squashes=True, adds_agreement=True)
