"""Poses as matrices that act on points with a 1 appended."""

import math
from typing import NamedTuple

import torch
from torch import Tensor


def rotation(degrees: float) -> Tensor:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return torch.tensor([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def translation(x: float, y: float) -> Tensor:
    return torch.tensor([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def scaling(factor: float) -> Tensor:
    return torch.tensor([[factor, 0, 0], [0, factor, 0], [0, 0, 1.0]])


class Placement(NamedTuple):
    x: float
    y: float
    angle: float = 0

    @property
    def matrix(self) -> Tensor:
        return translation(self.x, self.y) @ rotation(self.angle)

    @staticmethod
    def of(matrix: Tensor) -> "Placement":
        (cos, _, x), (sin, _, y), _ = matrix.tolist()
        return Placement(x, y, math.degrees(math.atan2(sin, cos)))


def apply(matrix: Tensor, points: Tensor) -> Tensor:
    """Move points, (…, n), by an (n + 1) × (n + 1) matrix."""
    return points @ matrix[:-1, :-1].T + matrix[:-1, -1]


def seen_from(azimuth: float, elevation: float, distance: float) -> Tensor:
    """The 4×4 pose of an object, for a camera that circles it and looks down its own -z axis."""
    around, above, away = torch.eye(4), torch.eye(4), torch.eye(4)
    around[::2, ::2] = rotation(azimuth)[:2, :2]
    above[1:3, 1:3] = rotation(elevation)[:2, :2]
    away[2, 3] = -distance
    return away @ above @ around


def project(points: Tensor) -> Tensor:
    """A pinhole camera with focal length 1: (…, 3) -> (…, 2)."""
    return points[..., :2] / -points[..., 2:]
