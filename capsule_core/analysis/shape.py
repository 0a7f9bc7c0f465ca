"""Measuring the ink of an image: how thick, slanted, wide and high it is, and where.

The pages measure single drawings with dashboard/web/pose/shape.js, and a test holds the two equal.
"""

import torch
from torch import Tensor
from torch.nn import functional

PROPERTIES = ("thickness", "slant", "width", "height", "x", "y")


def measure(images: Tensor) -> Tensor:
    """(B, 1, H, W) -> (B, 6), in the order of PROPERTIES.

    Thickness is twice the ink's area over its outline, which is a long stroke's width. Slant is the
    shear that would stand the ink upright, positive when it leans right. Width, taken once upright,
    and height are those of the solid box with the same spread. All but slant are in pixels.
    """
    ink = images[:, 0]
    mass = ink.sum(dim=(1, 2)).clamp(min=1e-6)

    def mean(values: Tensor) -> Tensor:
        return (ink * values).sum(dim=(1, 2)) / mass

    rows, columns = (torch.arange(size, dtype=ink.dtype) for size in ink.shape[1:])
    x, y = mean(columns), mean(rows[:, None])
    dx, dy = columns - x[:, None, None], rows[:, None] - y[:, None, None]
    # A pixel is a unit square and not a point, which adds 1/12 to each variance.
    xx, yy, xy = mean(dx * dx) + 1 / 12, mean(dy * dy) + 1 / 12, mean(dx * dy)

    padded = functional.pad(ink, (1, 1, 1, 1))
    across, down = padded.diff(dim=2), padded.diff(dim=1)
    outline = torch.hypot(across[:, 1:] + across[:, :-1], down[..., 1:] + down[..., :-1]) / 2
    thickness = 2 * mass / outline.sum(dim=(1, 2)).clamp(min=1e-6)
    width, height = (12 * (xx - xy**2 / yy)).sqrt(), (12 * yy).sqrt()
    return torch.stack([thickness, -xy / yy, width, height, x, y], dim=1)
