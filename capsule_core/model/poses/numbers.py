"""The second layer: digits that lie on one line, and agree on which way is up, form a number.

A digit votes with all of its readings, so the number can settle what the digit's parts could not:
a 6 is a 9 upside down. Nothing here is learned.

Shapes: J wholes, R readings of each, K = MOST_NUMBERS places for a number, L lines.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.model.poses.agreement import Routed, route_poses
from capsule_core.model.poses.geometry import (
    SIZE,
    TURN_UNIT,
    closeness,
    scale,
    squared_gaps,
)
from capsule_core.model.poses.voting import DIGITS
from capsule_core.model.poses.wholes import MOST_WHOLES, Wholes

MOST_NUMBERS = 6
HALF_TURNS = {0: 0, 1: 1, 6: 9, 8: 8, 9: 6}  # what these digits are when upside down
TURNED = 0.7  # such a reading is at least this strong, as a share of the digit's own
TOLERANCE = 1.5  # digits agree less closely than parts do
WIDEST_GAP = 1.6  # between the centres of neighbours, as a share of their height
OFF_LINE = 0.4  # how far from the line a centre may lie, likewise
UPRIGHT = 0.15  # a number that reads both ways, such as 66, is taken to be upright
ALONE = 0.08
LEAST_FIT = 0.45
POWER = 1.0


class Readings(NamedTuple):
    pose: Tensor  # (J, R, 4)  reading 2·d and 2·d + 1 are of the digit d
    strength: Tensor  # (J, R)  1 for a whole's best, and 0 throughout if it is no digit


class Numbers(NamedTuple):
    found: Tensor  # (K,)  1 or 0
    routed: Routed  # its guesses are the readings
    readings: Readings
    # The last word on each whole. One that is in no number stays as the first layer found it.
    number: Tensor  # (J,)  the number that it is in, or K for none
    kind: Tensor  # (J,)
    pose: Tensor  # (J, 4)


def readings(wholes: Wholes) -> Readings:
    digits = len(DIGITS)
    pose, presence = wholes.reading_pose[:, :digits], wholes.reading_presence[:, :digits]
    twin = torch.tensor([HALF_TURNS.get(digit, digit) for digit in range(digits)])
    turned_pose = pose[:, twin, :1] * torch.tensor([1.0, 1, -1, -1])
    turned = presence[:, twin, :1] * torch.tensor(
        [[TURNED * (d in HALF_TURNS)] for d in range(digits)]
    )
    faces = (pose[..., 2:] * turned_pose[..., 2:]).sum(-1) > 0
    better = faces & (turned > presence)
    pose, presence = (
        torch.where(better[..., None], turned_pose, pose),
        torch.where(better, turned, presence),
    )
    strength = presence.flatten(1) / (presence.flatten(1).amax(1, keepdim=True) + 1e-9)
    return Readings(
        pose.flatten(1, 2), strength**POWER * (wholes.found * (wholes.kind < digits))[:, None]
    )


def find_numbers(wholes: Wholes) -> Numbers:
    read = readings(wholes)
    centre, size = wholes.routed.pose[-1, :, :2], SIZE * scale(wholes.routed.pose[-1])
    is_digit = read.strength.amax(1) > 0
    facing = read.pose[..., 2:] / scale(read.pose)[..., None]  # (J, R, 2)

    # Every pair of digits proposes a line, from the first to the second.
    along = (centre[None] - centre[:, None]).flatten(0, 1)  # (L, 2)
    along = along / (along.square().sum(-1, keepdim=True) + 1e-6).sqrt()
    first = torch.arange(along.shape[0]) // centre.shape[0]
    offset = centre - centre[first, None]  # (L, J, 2)
    off_line = offset[..., 0] * along[:, 1:] - offset[..., 1] * along[:, :1]
    d2 = (2 - 2 * facing @ along.T) / (TURN_UNIT * TOLERANCE) ** 2
    fit = (read.strength[..., None] * closeness(d2)).amax(1).T  # (L, J)
    on_line = ((off_line.abs() < OFF_LINE * size) & (fit > ALONE)).float()

    # Its digits are those that can be reached from the first, from neighbour to neighbour.
    mean_size = (size[:, None] + size) / 2
    alike = (size[:, None] - size).abs() < 0.6 * mean_size
    neighbours = (
        alike
        & (squared_gaps(centre, centre) < (WIDEST_GAP * mean_size).square())
        & is_digit[:, None]
    ).float()
    member = (first[:, None] == torch.arange(centre.shape[0])) * on_line
    for _ in range(MOST_WHOLES - 1):
        member = (member @ neighbours).clamp(max=1) * on_line

    free = torch.ones_like(size)
    lines, members = [], []
    for _ in range(MOST_NUMBERS):
        count, support = member @ free, (member * fit) @ free
        good = (count > 1.5) & (support > LEAST_FIT * count + 0.4)
        score, line = (good * support * (1 + UPRIGHT * along[:, 0].relu())).max(0, keepdim=True)
        lines.append(line)
        members.append(member[line] * free * (score > 0))
        free = free - members[-1][0]
    member, along = torch.cat(members).T, along[torch.cat(lines)]  # (J, K), (K, 2)

    share = member / (member.sum(0) + 1e-9)
    middle = share.T @ centre
    start = torch.cat([middle, along * (size @ share / SIZE + 1e-3)[:, None]], -1)
    # A reading's vote is its own pose, slid along the line to the number's middle.
    slide = ((middle - centre[:, None]) * along).sum(-1, keepdim=True) * along  # (J, K, 2)
    place = (centre[:, None] + slide)[:, :, None].expand(-1, -1, facing.shape[1], -1)
    axis = facing[:, None] * scale(start)[:, None, None]
    strength = read.strength[:, None] * member[..., None]
    routed = route_poses(
        torch.cat([place, axis], -1),
        strength,
        start,
        member,
        unexplained=0.005,
        tolerance=TOLERANCE,
    )
    number = routed.c[-1].argmax(-1)
    chosen = routed.guess.gather(1, number.clamp(max=MOST_NUMBERS - 1)[:, None])
    chosen_pose = read.pose.gather(1, chosen[..., None].expand(-1, -1, 4))[:, 0]
    is_alone = number == MOST_NUMBERS
    kind = torch.where(is_alone, wholes.kind, chosen[:, 0] // 2)
    pose = torch.where(is_alone[:, None], wholes.routed.pose[-1], chosen_pose)
    return Numbers(member.amax(0), routed, read, number, kind, pose)
