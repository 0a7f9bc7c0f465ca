"""What each iteration of routing achieved."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from capsule_core.analysis.voters import ranked_outputs
from capsule_core.routing import Routing

NOTICEABLE_COUPLING = 0.02
NOTICEABLE_LENGTH = 0.005


@dataclass(frozen=True)
class Progress:
    """One iteration beside the one before it, from the side of the output that now leads."""

    outcome: Literal["even", "overtook", "grew", "shrank", "steady"]
    leader: int
    rival: int  # the runner-up, or the output that has just lost the lead
    length: float
    length_before: float
    rival_length: float
    coupling: float  # the largest, to the leader
    converts: int  # voters whose coupling to the leader rose noticeably


def progress(routing: Routing, iteration: int) -> Progress:
    before = max(iteration - 1, 0)
    leader, rival, *_ = ranked_outputs(routing, iteration)
    former_leader = ranked_outputs(routing, before)[0]
    length_before, length = routing.lengths[[before, iteration], leader].tolist()
    c_before, c = routing.c[[before, iteration], :, leader]

    outcome: Literal["even", "overtook", "grew", "shrank", "steady"]
    if iteration == 0:
        outcome = "even"
    elif former_leader != leader:
        outcome, rival = "overtook", former_leader
    elif abs(length - length_before) < NOTICEABLE_LENGTH:
        outcome = "steady"
    else:
        outcome = "grew" if length > length_before else "shrank"
    return Progress(
        outcome=outcome,
        leader=leader,
        rival=rival,
        length=length,
        length_before=length_before,
        rival_length=float(routing.lengths[iteration, rival]),
        coupling=float(c.max()),
        converts=int((c - c_before > NOTICEABLE_COUPLING).sum()),
    )


def entropy(c: Tensor) -> Tensor:
    """(…, J) -> (…), in bits: log₂ J for an even split, and 0 for a voter that has decided."""
    bits: Tensor = torch.special.entr(c).sum(dim=-1) / torch.tensor(2.0).log()
    return bits
