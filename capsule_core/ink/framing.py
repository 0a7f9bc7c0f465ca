"""MNIST's framing: the ink fills a 20-pixel box, and its centre of mass is the centre."""

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

SIZE = 28
BOX = 20
STROKE_WIDTH = 2.5  # pixels; about that of the median MNIST digit
SCALE = 6  # ink is laid out this many times larger, then averaged down

Ink = NDArray[np.float32]


def frame(ink: Ink) -> torch.Tensor:
    """Centre ink in [0, 1], at most BOX·SCALE wide and high, and shrink it to (1, 28, 28)."""
    return torch.from_numpy(np.array(centred(ink).reduce(SCALE))).clamp(0, 1)[None]


def centred(ink: Ink) -> Image.Image:
    """The ink in its place on a canvas that is SIZE·SCALE wide and high."""
    corner = []
    for profile in (ink.sum(axis=0), ink.sum(axis=1)):
        centre = np.average(np.arange(len(profile)) + 0.5, weights=profile)
        # MNIST puts the centre of mass in the middle of pixel 14.
        start = round((SIZE / 2 + 0.5) * SCALE - centre)
        corner.append(min(max(start, 0), SIZE * SCALE - len(profile)))
    canvas = Image.new("F", (SIZE * SCALE, SIZE * SCALE))
    canvas.paste(Image.fromarray(ink), (corner[0], corner[1]))
    return canvas
