"""A pose in the plane: where a thing is, which way up, and how large.

A pose is four numbers (x, y, a, b), which stand for the matrix

    a  -b   x
    b   a   y
    0   0   1

x and y are pixels from the image's top left corner, with y down. (a, b) is the thing's own
rightward axis. Its length is the scale, which is 1 for a thing that is SIZE pixels tall.
"""

import torch
from torch import Tensor

SIZE = 20.0  # pixels: the height of an MNIST digit
PLACE_UNIT = 2.0  # at scale 1, poses this many pixels apart are at distance 1
TURN_UNIT = 0.35  # and so are poses whose axes differ by this much, which is 20°


def compose(pose: Tensor, relation: Tensor) -> Tensor:
    """The matrix product pose · relation. A vote is ``compose(part, W)``."""
    x, y, a, b = pose.unbind(-1)
    p, q, c, d = relation.unbind(-1)
    return torch.stack([x + a * p - b * q, y + b * p + a * q, a * c - b * d, b * c + a * d], -1)


def inverse(pose: Tensor) -> Tensor:
    x, y, a, b = pose.unbind(-1)
    inverted = torch.stack([-a * x - b * y, b * x - a * y, a, -b], -1)
    return inverted / (a * a + b * b)[..., None]


def half_turned(pose: Tensor) -> Tensor:
    return pose * torch.tensor([1.0, 1, -1, -1])


def matrix(pose: Tensor) -> Tensor:
    """(..., 4) as (..., 3, 3)."""
    x, y, a, b = pose.unbind(-1)
    zero = torch.zeros_like(x)
    return torch.stack([a, -b, x, b, a, y, zero, zero, zero + 1], -1).reshape(*x.shape, 3, 3)


def scale(pose: Tensor) -> Tensor:
    return (pose[..., 2:].square().sum(-1) + 1e-12).sqrt()


def angle(pose: Tensor) -> Tensor:
    """Degrees from upright, anticlockwise on the screen, from -180 to 180."""
    return torch.atan2(-pose[..., 3], pose[..., 2]).rad2deg()


def in_units(pose: Tensor) -> Tensor:
    """The four numbers in units that make them comparable."""
    return pose / torch.tensor([PLACE_UNIT, PLACE_UNIT, TURN_UNIT, TURN_UNIT])


def squared_distance(vote: Tensor, pose: Tensor) -> Tensor:
    """d², measured at the scale of ``pose``, so that it is the same from every viewpoint."""
    return in_units(vote - pose).square().sum(-1) / scale(pose).square()


def closeness(d2: Tensor) -> Tensor:
    """1 where two poses are the same, a quarter at distance 2, and nearly 0 far apart."""
    return 1 / (1 + d2 / 4).square()


def mean_pose(weight: Tensor, poses: Tensor) -> Tensor:
    """(..., M, N) weights and (..., N, 4) poses give (..., M, 4) means."""
    weight = weight / weight.sum(-1, keepdim=True)
    mean = weight @ poses
    # Axes that point different ways have a short mean, which must not make the thing smaller.
    stretch = weight @ scale(poses)[..., None] / scale(mean)[..., None]
    return torch.cat([mean[..., :2], mean[..., 2:] * stretch], -1)


def squared_gaps(points: Tensor, others: Tensor) -> Tensor:
    """Between each of (..., N, D) and each of (..., M, D), as (..., N, M)."""
    lengths = points.square().sum(-1)[..., :, None] + others.square().sum(-1)[..., None, :]
    return (lengths - 2 * points @ others.transpose(-1, -2)).clamp(min=0)
