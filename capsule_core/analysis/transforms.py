"""Changing an image's pose, with no re-centring afterwards."""

import math

import torch
from torch import Tensor
from torch.nn import functional


def thickened(images: Tensor, pixels: float) -> Tensor:
    """Add from -2 to 2 pixels to the width of every stroke in (B, 1, H, W)."""
    # A 3×3 maximum adds a pixel on both sides of a stroke. Less than that is a blend towards it.
    sign = math.copysign(1, pixels)
    extreme = sign * functional.max_pool2d(sign * images, 3, stride=1, padding=1)
    return torch.lerp(images, extreme, abs(pixels) / 2)


def warp(
    images: Tensor,
    rotation: float = 0,
    shift: float = 0,
    scale: float = 1,
    shear: float = 0,
    down: float = 0,
) -> Tensor:
    """Shear, scale and turn (B, 1, H, W) about the middle, then shift to the right and down."""
    cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
    # y points down. Sampling asks where each new pixel came from, so it takes the inverse.
    forward = (
        scale * torch.tensor([[cos, sin], [-sin, cos]]) @ torch.tensor([[1, -shear], [0, 1.0]])
    )
    back = forward.inverse()
    offset = torch.tensor([[shift], [down]]) * 2 / images.shape[-1]
    theta = torch.cat([back, -back @ offset], dim=1)
    grid = functional.affine_grid(theta[None], [1, *images.shape[1:]], align_corners=False)
    grids = grid.expand(len(images), -1, -1, -1)
    return functional.grid_sample(images, grids, "bicubic", align_corners=False).clamp(0, 1)
