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
from capsule_core.training.recipe import Recipe

PEN_WIDTHS = (1.6, 3.4)  # pixels
ROTATION = 0.2  # radians
ZOOM = 0.1
SHEAR = 0.1
SHIFT = 2.0  # pixels of a 28-pixel image, and the same share of any other


def batch(
    pictures: Labelled, pen: Sequence[PenDigit], recipe: Recipe, step: int, ink: bool = True
) -> tuple[Tensor, Tensor]:
    """The images and labels of one step."""
    random = np.random.default_rng([recipe.seed, 0, step])
    drawn = min(round(recipe.pen_share * recipe.batch_size), recipe.batch_size - 1) if pen else 0

    count = min(recipe.batch_size - drawn, len(pictures))
    epoch, place = divmod(step, len(pictures) // count)
    order = np.random.default_rng([recipe.seed, 1, epoch]).permutation(len(pictures))
    chosen = pictures[torch.from_numpy(order[place * count : (place + 1) * count])]

    images, labels = [*chosen.images], chosen.labels.tolist()
    for _ in range(drawn):
        digit = pen[int(random.integers(len(pen)))]
        images.append(render_strokes(digit.strokes, width=random.uniform(*PEN_WIDTHS)))
        labels.append(digit.label)
    return _jitter(torch.stack(images), random, ink), torch.tensor(labels)


def _jitter(images: Tensor, random: np.random.Generator, ink: bool) -> Tensor:
    """Give each image its own small affine change."""
    shift = 2 * SHIFT / SIZE  # the grid spans -1 to 1
    limits = np.array([ROTATION, ZOOM, SHEAR, shift, shift])
    angle, zoom, shear, x, y = random.uniform(-limits, limits, (len(images), 5)).T
    cos, sin = np.cos(angle) * (1 + zoom), np.sin(angle) * (1 + zoom)
    matrices = np.array([[cos, shear * cos - sin, x], [sin, shear * sin + cos, y]])  # (2, 3, B)
    theta = torch.tensor(matrices, dtype=images.dtype).permute(2, 0, 1)
    grid = functional.affine_grid(theta, list(images.shape), align_corners=False)
    # Ink lies on black. Any other picture's background is best guessed from its edge.
    beyond = "zeros" if ink else "border"
    # Bilinear sampling would blur the strokes, and teach the decoder to draw them blurred.
    return functional.grid_sample(images, grid, "bicubic", beyond, align_corners=False).clamp(0, 1)
