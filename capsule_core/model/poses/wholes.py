"""The first layer: a whole is where the votes of the parts pile up.

Shapes: P parts, C classes, G guesses, N piles of each class, J candidates for a whole.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.model.poses.agreement import Candidates, Routed, route_poses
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
MOST_PILES = 192  # of one class, which bounds the time that a sheet full of ink takes
LEAST_SUPPORT = 2.0  # the summed fit of a pile's parts. A dot or a speck has too few parts for it
LEAST_PRESENCE = 0.3  # of a digit. Nearly all digits have more, and most scribbles have less
CLAIMED = 0.05  # a pile keeps the parts that fit it this well
APART = 0.4  # no two wholes lie closer together than this share of their height
REACH = (10.0, 13.0)  # half the width and the height of a whole, in pixels at scale 1
UNEXPLAINED, DOUBTERS = 0.02, 6  # see Candidates


class Standards(NamedTuple):
    """What each class asks of its votes."""

    tolerance: Tensor  # (C,)  distances are divided by this
    least_presence: Tensor  # (C,)  a whole that is fainter is dropped, and its ink is unexplained


class Piles(NamedTuple):
    pose: Tensor  # (C, N, 4)
    fit: Tensor  # (C, N, P)  of each part, with its best guess


class Wholes(NamedTuple):
    found: Tensor  # (J,)  1, or 0 for a candidate that was dropped
    kind: Tensor  # (J,)  the class
    routed: Routed
    # The best that each class makes of a whole's parts, and the best that faces the other way.
    reading_pose: Tensor  # (J, C, 2, 4)
    reading_presence: Tensor  # (J, C, 2)


def find_wholes(
    parts: Tensor, votes: Tensor, strength: Tensor, standards: Standards, iterations: int
) -> Wholes:
    """From poses (P, 4), votes (P, C, G, 4) and strengths (P, C, G)."""
    tolerance, least_presence = standards
    piles = pile_up(votes, strength, tolerance)
    chosen = strongest(piles)
    kind, pose = chosen // piles.pose.shape[1], piles.pose.flatten(0, 1)[chosen]
    nearby = inside(parts, pose)

    def route(found: Tensor) -> Routed:
        wholes = Candidates(found, pose, tolerance[kind], nearby, UNEXPLAINED, DOUBTERS)
        return route_poses(votes[:, kind], strength[:, kind], wholes, iterations)

    # Drop the candidates that are too faint, and route again without them. Their parts are then
    # unexplained, and count against the wholes nearby, so a tangle may need a second round.
    found = torch.ones_like(pose[:, 0])
    routed = route(found)
    for _ in range(2):
        found = found * (routed.presence[-1] > least_presence[kind])
        routed = route(found)
    return Wholes(found, kind, routed, *readings(piles, routed))


def pile_up(votes: Tensor, strength: Tensor, tolerance: Tensor) -> Piles:
    """Start a pile at each part's strongest vote, and move it to the mean of the votes near it."""
    best, guess = strength.max(2)
    starts = votes.gather(2, guess[..., None, None].expand(-1, -1, 1, 4))[:, :, 0]  # (P, C, 4)
    order = best.argsort(0, descending=True)[:MOST_PILES]
    starts = starts.gather(0, order[..., None].expand(-1, -1, 4)).transpose(0, 1)  # (C, N, 4)
    guesses = votes.shape[2]
    votes = votes.permute(1, 2, 0, 3).flatten(1, 2)  # (C, G · P, 4)
    strength = strength.permute(1, 2, 0).flatten(1)  # (C, G · P)

    def fits(pose: Tensor) -> Tensor:  # (C, N, G · P)
        unit = (scale(pose) * tolerance[:, None]).square()[..., None]
        return strength[:, None] * closeness(squared_gaps(in_units(pose), in_units(votes)) / unit)

    pose = mean_pose(fits(starts) + 1e-20, votes)
    return Piles(pose, fits(pose).reshape(pose.shape[0], pose.shape[1], guesses, -1).amax(2))


def strongest(piles: Piles) -> Tensor:
    """Take the pile with the most support, let it keep the parts that it explains, and go on.

    The result indexes C · N. The first pile is always in it, so that no tensor is ever empty.
    """
    pose, fit = piles.pose.flatten(0, 1), piles.fit.flatten(0, 1)
    place, least_gap = pose[:, :2], (APART * SIZE * scale(pose)).square()
    free_parts, free_piles = torch.ones_like(fit[0]), torch.ones_like(least_gap)
    chosen, supports = [], []
    for _ in range(MOST_WHOLES):  # a fixed count, since an exported graph cannot stop early
        support, pile = (free_piles * (fit @ free_parts)).max(0, keepdim=True)
        free_parts = free_parts * (1 - fit[pile][0] / CLAIMED).relu()
        free_piles = free_piles * ((place - place[pile]).square().sum(-1) > least_gap[pile])
        chosen.append(pile)
        supports.append(support)
    enough = torch.cat(supports) > LEAST_SUPPORT
    return torch.cat(chosen)[enough | (torch.arange(MOST_WHOLES) == 0)]


def inside(parts: Tensor, pose: Tensor) -> Tensor:
    """(P, J): 1 for a part in the ellipse around a whole, falling to 0 a little outside it."""
    x, y, a, b = inverse(pose).unbind(-1)
    p, q = parts[:, :1], parts[:, 1:2]
    across, down = (x + a * p - b * q) / REACH[0], (y + b * p + a * q) / REACH[1]
    return (2 - across.square() - down.square()).clamp(0, 1)


def readings(piles: Piles, routed: Routed) -> tuple[Tensor, Tensor]:
    """What every class makes of each whole's own parts: a 6 is also a 9 upside down."""
    claim = routed.presence[-1] * routed.fit[-1]
    own = claim / (claim.sum(1, keepdim=True) + UNEXPLAINED)  # (P, J)  the next iteration's c
    presence = (piles.fit @ own / (own.sum(0) + 1e-3)).permute(2, 0, 1)  # (J, C, N)
    poses = piles.pose[None].expand(presence.shape[0], -1, -1, -1)  # (J, C, N, 4)

    def best(presence: Tensor) -> tuple[Tensor, Tensor]:
        most, pile = presence.max(-1, keepdim=True)
        return poses.gather(2, pile[..., None].expand(-1, -1, -1, 4)), most

    first, most = best(presence)
    faces_away = (poses[..., 2:] * first[..., 2:]).sum(-1) < 0
    second, next_most = best(presence * faces_away)
    return torch.cat([first, second], 2), torch.cat([most, next_most], 2)
