"""The first layer: a whole is where the votes of the parts pile up.

Shapes: P parts, C classes, G guesses, J = MOST_WHOLES places for a whole, of which most stay empty.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.model.poses.agreement import ITERATIONS, Routed, route_poses
from capsule_core.model.poses.geometry import (
    SIZE,
    closeness,
    in_units,
    inverse,
    mean_pose,
    scale,
    squared_gaps,
)

MOST_WHOLES = 16
LEAST_PRESENCE = 0.12
LEAST_PARTS = 12.0  # a whole that has fewer is less present, so that a dot or a speck is nothing
UNEXPLAINED = 0.002
CLAIMED = 0.05  # a whole keeps the parts that fit it this well
UPRIGHT = 0.0
WIDE = (10.0, 13.0)
APART = 0.4


class Piles(NamedTuple):
    """For each class, one pile for each part: that of the votes near its strongest vote."""

    pose: Tensor  # (C, P, 4)
    fit: Tensor  # (C, P, P)  of each part to each pile


class Wholes(NamedTuple):
    found: Tensor  # (J,)  1 or 0
    kind: Tensor  # (J,)  the class
    routed: Routed
    # The best that each class makes of a whole's parts, and the best that faces the other way.
    reading_pose: Tensor  # (J, C, 2, 4)
    reading_presence: Tensor  # (J, C, 2)


def piles(votes: Tensor, strength: Tensor) -> Piles:
    """From the votes (P, C, G, 4) and their strengths (P, C, G)."""
    guesses = votes.shape[2]
    start = votes.gather(2, strength.argmax(2)[..., None, None].expand(-1, -1, 1, 4))
    votes, strength = votes.permute(1, 2, 0, 3).flatten(1, 2), strength.permute(1, 2, 0).flatten(1)

    def fits(pose: Tensor) -> Tensor:  # (C, P, G · P)
        d2 = squared_gaps(in_units(pose), in_units(votes)) / scale(pose).square()[..., None]
        return strength[:, None] * closeness(d2)

    weight = fits(start[:, :, 0].transpose(0, 1)) + 1e-20
    pose = mean_pose(weight / weight.sum(-1, keepdim=True), votes)
    fit = fits(pose)
    return Piles(pose, fit.reshape(fit.shape[0], fit.shape[1], guesses, -1).amax(2))


def inside(parts: Tensor, pose: Tensor, reach: tuple[float, float]) -> Tensor:
    """How far each part (P, 4) lies in an ellipse around each pose (N, 4), as (N, P)."""
    x, y, a, b = inverse(pose)[..., None].unbind(-2)
    across, down = x + a * parts[:, 0] - b * parts[:, 1], y + b * parts[:, 0] + a * parts[:, 1]
    return (2 - (across / reach[0]).square() - (down / reach[1]).square()).clamp(0, 1)


def strongest(piled: Piles) -> Tensor:
    """Take the pile with the most support, let it keep the parts that it explains, and go on.

    The result indexes C · P. The first pile is always in it, so that no tensor is ever empty.
    """
    pose, fit = piled.pose.flatten(0, 1), piled.fit.flatten(0, 1)
    place, apart = pose[:, :2].contiguous(), (APART * SIZE * scale(pose)).square()
    free = torch.ones_like(fit[0])
    favour = 1 + UPRIGHT * (pose[:, 2] / scale(pose)).relu().square()
    chosen, supports = [], []
    for _ in range(MOST_WHOLES):
        support, pile = (favour * (fit @ free)).max(0, keepdim=True)
        free = free * (1 - fit[pile][0] / CLAIMED).relu()
        favour = favour * (squared_gaps(place[pile], place)[0] > apart[pile])
        chosen.append(pile)
        supports.append(support)
    enough = torch.cat(supports) > LEAST_PRESENCE * LEAST_PARTS
    return torch.cat(chosen)[enough | (torch.arange(MOST_WHOLES) == 0)]


def find_wholes(
    parts: Tensor, votes: Tensor, strength: Tensor, iterations: int = ITERATIONS
) -> Wholes:
    piled = piles(votes, strength)
    pile = strongest(piled)
    kind, pose = pile // parts.shape[0], piled.pose.flatten(0, 1)[pile]
    expected = inside(parts, pose, WIDE).T

    def route(found: Tensor, iterations: int) -> Routed:
        return route_poses(
            votes[:, kind],
            strength[:, kind] * found[:, None],
            pose,
            expected,
            unexplained=UNEXPLAINED,
            fewest=LEAST_PARTS,
            iterations=iterations,
        )

    # A pile is dropped if it is too faint once the others have taken their parts.
    trial = route(torch.ones_like(pose[:, 0]), iterations)
    found = (trial.presence[-1] > LEAST_PRESENCE).float()
    routed = route(found, iterations)
    support = routed.presence[-1] * routed.fit[-1]
    own = support / (support.sum(1, keepdim=True) + UNEXPLAINED)
    return Wholes(found, kind, routed, *_readings(piled, own))


def _readings(piled: Piles, c: Tensor) -> tuple[Tensor, Tensor]:
    presence = (piled.fit @ c / (c.sum(0) + 1e-3)).permute(2, 0, 1)  # (J, C, P)
    poses = piled.pose[None].expand(presence.shape[0], -1, -1, -1)

    def best(presence: Tensor) -> tuple[Tensor, Tensor]:
        most, pile = presence.max(-1, keepdim=True)
        return poses.gather(2, pile[..., None].expand(-1, -1, -1, 4)), most

    first, most = best(presence)
    second, next_most = best(presence * ((poses[..., 2:] * first[..., 2:]).sum(-1) < 0))
    return torch.cat([first, second], 2), torch.cat([most, next_most], 2)
