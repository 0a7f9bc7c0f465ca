"""Digits on a larger canvas, alone or in overlapping pairs."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.data.labelled import Labelled


@dataclass(frozen=True)
class Examples:
    """Images that each hold K digits."""

    parts: Tensor  # (N, K, 1, H, W): each digit alone, where it lies in the image
    labels: Tensor  # (N, K)

    @property
    def images(self) -> Tensor:
        return overlay(self.parts)


def overlay(parts: Tensor) -> Tensor:
    """Add and clip, as MultiMNIST does: (…, K, 1, H, W) -> (…, 1, H, W)."""
    return parts.sum(dim=-4).clamp(max=1)


def placed(images: Tensor, size: int, x: int = 0, y: int = 0) -> Tensor:
    """Pad with black to ``size``, ``x`` pixels right of the middle and ``y`` below it."""
    spare = size - images.shape[-1]
    left, top = spare // 2 + x, spare // 2 + y
    return functional.pad(images, (left, spare - left, top, spare - top))


def singles(data: Labelled, size: int) -> Examples:
    return Examples(placed(data.images, size)[:, None], data.labels[:, None])


def turned(images: Tensor, degrees: Tensor) -> Tensor:
    """Turn each of (N, 1, H, H) anticlockwise by its own angle. ``warp`` turns all by one."""
    cos, sin = degrees.deg2rad().cos(), degrees.deg2rad().sin()
    theta = torch.stack([cos, -sin, 0 * cos, sin, cos, 0 * cos], dim=1).view(-1, 2, 3)
    grid = functional.affine_grid(theta, list(images.shape), align_corners=False)
    return functional.grid_sample(images, grid, "bicubic", align_corners=False).clamp(0, 1)


def random_angles(count: int, random: np.random.Generator) -> Tensor:
    return torch.from_numpy(random.uniform(-180, 180, count)).float()


def at_any_angle(data: Labelled, size: int, random: np.random.Generator) -> Examples:
    images = turned(placed(data.images, size), random_angles(len(data), random))
    return Examples(images[:, None], data.labels[:, None])


def pairs(
    first: Labelled, pool: Labelled, size: int, random: np.random.Generator, twins: bool = False
) -> Examples:
    """Give each digit a partner, and shift both anywhere within the canvas.

    The partner is of another class, unless ``twins`` asks for the same one.
    """
    own, available = first.labels.numpy(), pool.labels.numpy()
    partners = random.integers(len(pool), size=len(first))
    while (unfit := (available[partners] == own) != twins).any():
        partners[unfit] = random.integers(len(pool), size=unfit.sum())
    second = pool[torch.from_numpy(partners)]

    digits = torch.stack([first.images, second.images], dim=1).flatten(0, 1)
    reach = (size - digits.shape[-1]) // 2
    shifts = random.integers(-reach, reach + 1, (len(digits), 2)).tolist()
    parts = [placed(digit, size, x, y) for digit, (x, y) in zip(digits, shifts, strict=True)]
    labels = torch.stack([first.labels, second.labels], dim=1)
    return Examples(torch.stack(parts).view(-1, 2, 1, size, size), labels)


def found(lengths: Tensor, labels: Tensor) -> Tensor:
    """Whether each of an image's K digits is among its K longest capsules: -> (N, K)."""
    longest = lengths.topk(labels.shape[1]).indices
    is_there = lengths.gather(1, labels) > 0  # or a network that finds nothing would score by luck
    return (labels[:, :, None] == longest[:, None]).any(dim=-1) & is_there
