"""Procedure 1 as a debugger sees it: what each variable holds after any one line."""

from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.routing import Routing

# The paper's line numbers. Line 2 sets b to zero, and line 3 is the loop itself.
SOFTMAX, SUM, SQUASH, UPDATE = 4, 5, 6, 7


@dataclass(frozen=True)
class Moment:
    """For each variable, the iteration that last assigned it. -1 stands for none so far."""

    b: int
    c: int
    s: int
    v: int


def moment(iteration: int, line: int) -> Moment:
    """The state once ``line`` of ``iteration``, counted from 0, has run."""

    def assigned_by(its_line: int) -> int:
        if line < SOFTMAX:  # before the loop, whichever iteration is named
            return -1
        return iteration if line >= its_line else iteration - 1

    return Moment(assigned_by(UPDATE), assigned_by(SOFTMAX), assigned_by(SUM), assigned_by(SQUASH))


def logit_history(routing: Routing, routed: bool = True) -> Tensor:
    """(r + 1, I, J): b at the start, and after each update. The last never reaches the output."""
    return torch.cat([routing.b, routing.b[-1:] + routed * routing.agreement[-1:]])


def changes(history: Tensor) -> Tensor:
    """What each assignment added to the one before it. The first has nothing to differ from."""
    return history.diff(dim=0, prepend=history[:1])
