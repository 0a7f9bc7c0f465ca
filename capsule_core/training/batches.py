"""Training batches. Each depends only on the seed and the step, so a run resumes exactly."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.data.labelled import Labelled
from capsule_core.data.pen import PenDigit
from capsule_core.ink.framing import SIZE
from capsule_core.ink.strokes import render_strokes
from capsule_core.model.recipe import Recipe

PEN_WIDTHS = (1.6, 3.4)  # pixels
ROTATION = 0.2  # radians
ZOOM = 0.1
SHEAR = 0.1
SHIFT = 2.0  # pixels of a 28-pixel image, and the same share of any other
STRETCH = 0.15  # of the width alone
DISTORTION = 1.4  # pixels: the deviation of the knots' movement, in the most distorted image
KNOTS = 5  # along each side


def batch(
    pictures: Labelled, pen: Sequence[PenDigit], recipe: Recipe, step: int, ink: bool = True
) -> tuple[Tensor, Tensor]:
    """The images and labels of one step."""
    random = np.random.default_rng([recipe.seed, 0, step])
    drawn = min(round(recipe.pen_share * recipe.batch_size), recipe.batch_size - 1) if pen else 0

    chosen = in_epoch_order(pictures, recipe.batch_size - drawn, recipe.seed, step)
    images, labels = [*chosen.images], chosen.labels.tolist()
    for _ in range(drawn):
        digit = pen[int(random.integers(len(pen)))]
        images.append(render_strokes(digit.strokes, width=random.uniform(*PEN_WIDTHS)))
        labels.append(digit.label)

    upright = torch.stack(images)
    grid = _affine_grid(upright, recipe.augmentation, random)
    if recipe.is_further(step):
        grid = _distorted(grid, random)
    # Ink lies on black. Any other picture's background is best guessed from its edge.
    beyond = "zeros" if ink else "border"
    # Bilinear sampling would blur the strokes, and teach the decoder to draw them blurred.
    moved = functional.grid_sample(upright, grid, "bicubic", beyond, align_corners=False)
    return moved.clamp(0, 1), torch.tensor(labels)


def in_epoch_order(data: Labelled, count: int, seed: int, step: int) -> Labelled:
    """A step's images. Each epoch goes through the data in an order of its own."""
    count = min(count, len(data))
    epoch, place = divmod(step, len(data) // count)
    order = np.random.default_rng([seed, 1, epoch]).permutation(len(data))
    return data[torch.from_numpy(order[place * count : (place + 1) * count])]


def _affine_grid(images: Tensor, strength: float, random: np.random.Generator) -> Tensor:
    """Where each pixel comes from, under each image's own small affine change: (B, H, W, 2)."""
    shift = 2 * SHIFT / SIZE  # the grid spans -1 to 1
    limits = strength * np.array([ROTATION, ZOOM, SHEAR, shift, shift])
    angle, zoom, shear, x, y = random.uniform(-limits, limits, (len(images), 5)).T
    cos, sin = np.cos(angle) * (1 + zoom), np.sin(angle) * (1 + zoom)
    matrices = np.array([[cos, shear * cos - sin, x], [sin, shear * sin + cos, y]])  # (2, 3, B)
    theta = torch.tensor(matrices, dtype=images.dtype).permute(2, 0, 1)
    return functional.affine_grid(theta, list(images.shape), align_corners=False)


def _distorted(grid: Tensor, random: np.random.Generator) -> Tensor:
    """Stretch each image sideways and distort it elastically, as one hand differs from another."""
    count = len(grid)
    scale = np.ones((count, 1, 1, 2))
    scale[:, 0, 0, 0] += random.uniform(-STRETCH, STRETCH, count)
    strength = random.uniform(0, 2 * DISTORTION / SIZE, (count, 1, 1, 1))
    knots = torch.tensor(strength * random.normal(size=(count, 2, KNOTS, KNOTS)))
    field = functional.interpolate(knots, grid.shape[1:3], mode="bicubic", align_corners=True)
    return (grid * torch.tensor(scale) + field.permute(0, 2, 3, 1)).to(grid.dtype)
