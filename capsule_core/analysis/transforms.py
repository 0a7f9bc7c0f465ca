"""Changing an image's pose, with no re-centring afterwards."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Transform:
    rotation: float = 0  # degrees, anticlockwise
    x: float = 0  # pixels, to the right
    y: float = 0  # pixels, down
    scale: float = 1
    thickness: float = 0  # pixels added to a stroke's width, from -2 to 2


def transform(image: Tensor, change: Transform) -> Tensor:
    """(1, H, W) -> (1, H, W): thicken, then turn and scale about the middle, then shift."""
    # A 3×3 maximum adds a pixel on both sides of a stroke. Less than that is a blend towards it.
    sign = math.copysign(1, change.thickness)
    extreme = sign * functional.max_pool2d(sign * image, 3, stride=1, padding=1)
    image = torch.lerp(image, extreme, abs(change.thickness) / 2)

    # Sampling asks where each new pixel came from, so this is the inverse, with y pointing down.
    angle = math.radians(change.rotation)
    cos, sin = math.cos(angle), math.sin(angle)
    back = torch.tensor([[cos, -sin], [sin, cos]]) / change.scale
    shift = torch.tensor([[change.x], [change.y]]) * 2 / image.shape[-1]
    theta = torch.cat([back, -back @ shift], dim=1)
    grid = functional.affine_grid(theta[None], [1, *image.shape], align_corners=False)
    moved = functional.grid_sample(image[None], grid, mode="bicubic", align_corners=False)
    return moved[0].clamp(0, 1)
