"""The second layer: digits that lie on one line, and agree on which way is up, form a number.

A digit votes with all of its readings, so the number can settle what the digit's parts could not:
a 6 is a 9 upside down. Nothing here is learned.

Shapes: J wholes, R readings of each, L = J · J lines, K = MOST_NUMBERS candidates for a number.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.model.poses.agreement import Candidates, Routed, route_poses
from capsule_core.model.poses.geometry import (
    SIZE,
    TURN_UNIT,
    closeness,
    half_turned,
    scale,
    squared_gaps,
)
from capsule_core.model.poses.voting import DIGITS
from capsule_core.model.poses.wholes import MOST_WHOLES, Wholes

MOST_NUMBERS = MOST_WHOLES // 2
HALF_TURNS = {0: 0, 1: 1, 6: 9, 8: 8, 9: 6}  # what these digits are when upside down
TURNED = 0.6  # the strength of that reading, however little the parts made of it
SHARPNESS = 4  # another reading's strength is its share of the best one's presence, to this power
TOLERANCE = 1.5  # digits agree less closely than parts do
WIDEST_GAP = 2.2  # between the centres of neighbours, as a share of their height
OFF_LINE = 0.4  # how far from the line a centre may lie, likewise
UNLIKE_SIZES = 0.6  # how much the heights of neighbours may differ, likewise
LEAST_FIT = 0.02  # a digit that fits a line less than this is not on it
UNEXPLAINED = LEAST_FIT / 4  # see Candidates. So low that routing seldom drops a digit on the line
# Two digits often agree by chance, and four seldom do. So the summed fit that makes a number has
# a part for each digit and a fixed part.
FIT_PER_DIGIT, FIT_PER_NUMBER = 0.3, 0.95
UPRIGHT = 0.45  # added to the sum of an upright line, so that 10 is not read as 01 upside down


class Readings(NamedTuple):
    kind: Tensor  # (J, R)
    pose: Tensor  # (J, R, 4)
    strength: Tensor  # (J, R)  1 for a whole's best, and 0 throughout if it is no digit


class Numbers(NamedTuple):
    found: Tensor  # (K,)  1, or 0 for a candidate that is unused
    routed: Routed  # its guesses are the readings
    readings: Readings
    # The last word on each whole. One that is in no number stays as the first layer found it.
    number: Tensor  # (J,)  the number that it is in, or K for none
    kind: Tensor  # (J,)
    pose: Tensor  # (J, 4)


def find_numbers(wholes: Wholes, iterations: int) -> Numbers:
    read, alone = digit_readings(wholes), wholes.routed.pose[-1]
    centre, size = alone[:, :2], scale(alone)
    facing = read.pose[..., 2:] / scale(read.pose)[..., None]  # (J, R, 2)  rightward, of length 1
    member, along = strongest_lines(*lines(centre, SIZE * size, facing, read.strength))

    share = member / (member.sum(0) + 1e-9)  # (J, K)
    middle, mean_size = share.T @ centre, (size @ share + 1e-3)[:, None]
    # A reading's vote is its own pose, slid along the line to the number's middle.
    slide = ((middle - centre[:, None]) * along).sum(-1, keepdim=True) * along  # (J, K, 2)
    place = (centre[:, None] + slide)[:, :, None].expand(-1, -1, facing.shape[1], -1)
    guesses = torch.cat([place, facing[:, None] * mean_size[..., None]], -1)  # (J, K, R, 4)
    found, start = member.amax(0), torch.cat([middle, along * mean_size], -1)
    numbers = Candidates(found, start, torch.full_like(found, TOLERANCE), member, UNEXPLAINED)
    strength = read.strength[:, None] * member[..., None]
    routed = route_poses(guesses, strength, numbers, iterations)

    claim = routed.presence[-1] * routed.fit[-1]
    most, number = claim.max(-1, keepdim=True)
    chosen, joins = routed.guess.gather(1, number), most > UNEXPLAINED
    pose = read.pose.gather(1, chosen[..., None].expand(-1, -1, 4))[:, 0]
    return Numbers(
        found,
        routed,
        read,
        number=torch.where(joins, number, MOST_NUMBERS)[:, 0],
        kind=torch.where(joins[:, 0], read.kind.gather(1, chosen)[:, 0], wholes.kind),
        pose=torch.where(joins, pose, alone),
    )


def digit_readings(wholes: Wholes) -> Readings:
    """Two for each digit, from the first layer, and last the whole itself turned by half."""
    digits = len(DIGITS)
    pose = wholes.reading_pose[:, :digits].flatten(1, 2)
    presence = wholes.reading_presence[:, :digits].flatten(1)
    strength = (presence / (presence.amax(1, keepdim=True) + 1e-9)) ** SHARPNESS
    kind = torch.tensor([n // 2 for n in range(2 * digits)]).expand_as(presence)

    twins = torch.tensor([HALF_TURNS.get(digit, -1) for digit in range(digits)])
    twin = twins[wholes.kind.clamp(max=digits - 1)][:, None]
    turned = half_turned(wholes.routed.pose[-1, :, None])
    is_digit = (wholes.found * (wholes.kind < digits))[:, None]
    return Readings(
        torch.cat([kind, twin.clamp(min=0)], 1),
        torch.cat([pose, turned], 1),
        torch.cat([strength, TURNED * (twin >= 0)], 1) * is_digit,
    )


def lines(
    centre: Tensor, height: Tensor, facing: Tensor, strength: Tensor
) -> tuple[Tensor, Tensor]:
    """Every pair of wholes proposes a line, from the first to the second.

    Gives each digit's fit to each line (L, J), which is 0 off the line, and the directions (L, 2).
    """
    along = (centre[None] - centre[:, None]).flatten(0, 1)
    along = along / (along.square().sum(-1, keepdim=True) + 1e-6).sqrt()
    first = torch.arange(along.shape[0]) // centre.shape[0]  # (L,)
    offset = centre - centre[first, None]  # (L, J, 2)
    off_line = offset[..., 0] * along[:, 1:] - offset[..., 1] * along[:, :1]
    d2 = (2 - 2 * facing @ along.T) / (TURN_UNIT * TOLERANCE) ** 2  # (J, R, L)
    fit = (strength[..., None] * closeness(d2)).amax(1).T
    on_line = ((off_line.abs() < OFF_LINE * height) & (fit > LEAST_FIT)).float()

    # A line's digits are those that can be reached from its first, from neighbour to neighbour.
    mean = (height[:, None] + height) / 2
    alike = (height[:, None] - height).abs() < UNLIKE_SIZES * mean
    neighbours = (alike & (squared_gaps(centre, centre) < (WIDEST_GAP * mean).square())).float()
    reached = (first[:, None] == torch.arange(centre.shape[0])) * on_line
    for _ in range(MOST_WHOLES - 1):
        reached = (reached @ neighbours).clamp(max=1) * on_line
    return fit * reached, along


def strongest_lines(fit: Tensor, along: Tensor) -> tuple[Tensor, Tensor]:
    """Take the line with the most support, let it keep its digits, and go on.

    Gives 1 for each digit of each number (J, K), and the numbers' directions (K, 2).
    """
    on_line, free = (fit > 0).float(), torch.ones_like(fit[0])
    bonus = UPRIGHT * along[:, 0].relu() ** 4  # half of it is left at about 30°
    chosen, members = [], []
    for _ in range(MOST_NUMBERS):
        count, support = on_line @ free, fit @ free + bonus
        enough = (count > 1) & (support > FIT_PER_DIGIT * count + FIT_PER_NUMBER)
        score, line = (enough * support).max(0, keepdim=True)
        chosen.append(line)
        members.append(on_line[line] * free * (score > 0))
        free = free - members[-1][0]
    return torch.cat(members).T, along[torch.cat(chosen)]
