"""Routing by agreement between poses. Both layers use it.

Shapes: I voters, J wholes, G guesses of one voter for one whole, r iterations.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.model.poses.geometry import closeness, mean_pose, squared_distance

ITERATIONS = 3
_LEAST = 1e-9  # so that a whole with no votes divides by something


class Routed(NamedTuple):
    """Every iteration. The last column of b and c is "none of these"."""

    b: Tensor  # (r, I, J + 1)
    c: Tensor  # (r, I, J + 1)
    weight: Tensor  # (r, I, J)  of each vote in the whole's pose
    fit: Tensor  # (r, I, J)
    pose: Tensor  # (r, J, 4)
    presence: Tensor  # (r, J)
    guess: Tensor  # (I, J)  which of its guesses is the voter's vote
    votes: Tensor  # (I, J, 4)


def route_poses(
    guesses: Tensor,  # (I, J, G, 4)
    strength: Tensor,  # (I, J, G)
    pose: Tensor,  # (J, 4)  where the votes pile up
    expected: Tensor,  # (I, J)  how far the voter lies where it ought to agree with the whole
    *,
    unexplained: float,  # a voter that fits no whole better than this goes to none
    fewest: float = 1.0,  # a whole that has fewer voters is less present
    tolerance: float = 1.0,
    iterations: int = ITERATIONS,
) -> Routed:
    def near(votes: Tensor, poses: Tensor) -> Tensor:
        return closeness(squared_distance(votes, poses) / tolerance**2)

    # fmt: off
    guess = (strength * near(guesses, pose[:, None])).argmax(-1)
    votes = guesses.gather(2, guess[..., None, None].expand(-1, -1, 1, 4))[:, :, 0]
    strength = strength.gather(2, guess[..., None])[..., 0]
    none = torch.full_like(strength[:, :1], unexplained)
    steps = []
    fit = strength * near(votes, pose)                              # (I, J)      line 1
    b = torch.cat([torch.where(strength.amax(0) > 0, 0 * fit, -40.0), 0 * none], 1)
    for _ in range(iterations):                                     #             line 2
        c = b.softmax(-1)                                           # (I, J + 1)  line 3
        weight = c[:, :-1] * fit + _LEAST * 1e-9
        weight = weight / weight.sum(0)
        pose = mean_pose(weight.T[:, None], votes.transpose(0, 1))[:, 0]  # (J, 4)      line 4
        agrees = near(votes, pose)
        fit = strength * agrees                                     # (I, J)
        free = c[:, :-1] + c[:, -1:]
        free = free / free.amax(1, keepdim=True)                    # 0 if another whole took it
        heard = free * torch.maximum(expected, fit)
        presence = (free * fit).sum(0) / heard.sum(0).clamp(min=fewest)  # (J,)        line 5
        steps.append((b, c, weight, fit, pose, presence))
        b = (torch.cat([presence * fit, none], 1) + _LEAST).log()   # (I, J + 1)  line 6
    # fmt: on
    return Routed._make([*(torch.stack(each) for each in zip(*steps, strict=True)), guess, votes])
