"""Changing an image's pose, with no re-centring afterwards."""

import torch
from torch import Tensor
from torch.nn import functional

# The amounts may be tensors, and no Python branches on them, so that the site can export both.
Amount = float | Tensor


def thickened(images: Tensor, pixels: Amount) -> Tensor:
    """Add from -2 to 2 pixels to the width of every stroke in (B, 1, H, W)."""
    # A 3×3 maximum adds a pixel on both sides of a stroke. Less than that is a blend towards it.
    added = images.new_zeros(()) + pixels
    extreme = added.sign() * functional.max_pool2d(added.sign() * images, 3, stride=1, padding=1)
    return torch.lerp(images, extreme, added.abs() / 2)


def warp(
    images: Tensor,
    rotation: Amount = 0,
    shift: Amount = 0,
    scale: Amount = 1,
    shear: Amount = 0,
    down: Amount = 0,
) -> Tensor:
    """Shear, scale and turn (B, 1, H, W) about the middle, then shift to the right and down."""
    zero = images.new_zeros(())
    angle = (zero + rotation) * (torch.pi / 180)
    cos, sin = angle.cos(), angle.sin()
    # y points down. Sampling asks where each new pixel came from, so this undoes each change.
    back = torch.stack([cos + shear * sin, shear * cos - sin, sin, cos]).view(2, 2) / scale
    offset = torch.stack([zero + shift, zero + down])[:, None] * 2 / images.shape[-1]
    theta = torch.cat([back, -back @ offset], dim=1)
    grid = functional.affine_grid(theta[None], [1, *images.shape[1:]], align_corners=False)
    grids = grid.expand(len(images), -1, -1, -1)
    return functional.grid_sample(images, grids, "bicubic", align_corners=False).clamp(0, 1)
