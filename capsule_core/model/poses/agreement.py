"""Routing by agreement between poses. Both layers use it.

Shapes: I voters, J wholes, G guesses of one voter for one whole, r iterations.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.model.poses.geometry import closeness, mean_pose, squared_distance

ITERATIONS = 3
_TINY = 1e-12  # keeps a logarithm finite, and lets a whole that has no votes divide by something


class Candidates(NamedTuple):
    """The wholes that voters are routed to. Their number is fixed by then, but some are unused."""

    found: Tensor  # (J,)  1, or 0 for one that is unused
    pose: Tensor  # (J, 4)  where its votes pile up
    tolerance: Tensor  # (J,)  distances from it are divided by this
    nearby: Tensor  # (I, J)  1 if the voter lies where it ought to agree with the whole, or 0
    unexplained: float  # a voter goes to none of them if presence · fit is below this for all
    doubters: float = 0  # this many imagined voters fit nothing, so a few real ones prove little


class Routed(NamedTuple):
    """Every iteration. The last column of b and c is "none of these"."""

    b: Tensor  # (r, I, J + 1)
    c: Tensor  # (r, I, J + 1)
    weight: Tensor  # (r, I, J)  of each vote in the whole's pose
    fit: Tensor  # (r, I, J)  the vote's strength, times its closeness to that pose
    pose: Tensor  # (r, J, 4)
    presence: Tensor  # (r, J)
    guess: Tensor  # (I, J)  which of its guesses is the voter's vote
    votes: Tensor  # (I, J, 4)


def route_poses(guesses: Tensor, strength: Tensor, wholes: Candidates, iterations: int) -> Routed:
    """From guesses (I, J, G, 4) and their strengths (I, J, G). tracing.py words the six lines."""

    def near(votes: Tensor, pose: Tensor, tolerance: Tensor) -> Tensor:
        return closeness(squared_distance(votes, pose) / tolerance.square())

    # A voter's vote is the guess that fits the pile best. It stays the same from here on.
    found, pose, tolerance, nearby, unexplained, doubters = wholes
    strength = strength * found[:, None]
    fit, guess = (strength * near(guesses, pose[:, None], tolerance[:, None])).max(-1)
    votes = guesses.gather(2, guess[..., None, None].expand(-1, -1, 1, 4))[:, :, 0]
    strength = strength.gather(2, guess[..., None])[..., 0]

    def logits(for_wholes: Tensor, for_none: float) -> Tensor:
        return (torch.cat([for_wholes, 0 * fit[:, :1] + for_none], 1) + _TINY).log()

    # fmt: off
    steps, by_whole = [], votes.transpose(0, 1)
    b = logits(found.expand_as(fit), 1)                             # (I, J + 1)  line 1
    for _ in range(iterations):                                     #             line 2
        c = b.softmax(-1)                                           # (I, J + 1)  line 3
        weight = c[:, :-1] * fit + _TINY
        weight = weight / weight.sum(0)                             # (I, J)
        pose = mean_pose(weight.T[:, None], by_whole)[:, 0]         # (J, 4)      line 4
        fit = strength * near(votes, pose, tolerance)               # (I, J)
        free = c[:, :-1] + c[:, -1:]                                # what no other whole took
        heard = (free * torch.maximum(nearby, fit)).sum(0)          # far voters count if they fit
        heard = heard + doubters * free.amax(0) + _TINY
        presence = (free * fit).sum(0) / heard                      # (J,)        line 5
        steps.append((b, c, weight, fit, pose, presence))
        b = logits(presence * fit, unexplained)                     # (I, J + 1)  line 6
    # fmt: on
    return Routed._make([*(torch.stack(each) for each in zip(*steps, strict=True)), guess, votes])
