"""Routing switched off: Procedure 1 without line 7, so every coupling stays at 1 / J."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

from torch import Tensor

from capsule_core.routing.fast_dynamic import last_iteration
from capsule_core.routing.rule import Iteration, Rule
from capsule_core.routing.rules import dynamic


def iterate(u_hat: Tensor, iterations: int) -> Iterator[Iteration]:
    (first,) = dynamic.iterate(u_hat, 1)  # lines 2 to 6
    return repeat(first, iterations)  # b never changes, so neither does anything else


def fast(u: Tensor, W: Tensor, _iterations: int) -> tuple[Tensor, Tensor]:
    return last_iteration(u, W, 1)


*KEPT, UPDATE = dynamic.LINES
LINES = (*KEPT, replace(UPDATE, comment="skipped: routing is off", assigns=None))

RULE = Rule("none", iterate, LINES, fast, loops=False, squashes=True)
