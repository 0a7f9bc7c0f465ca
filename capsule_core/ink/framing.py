"""MNIST's framing: the ink fills a 20-pixel box, and its centre of mass is the centre."""

import numpy as np
import torch
from PIL import Image

from capsule_core.ink.levels import Levels

SIZE = 28
BOX = 20
STROKE_WIDTH = 2.5  # pixels; about that of the median MNIST digit
SCALE = 6  # ink is laid out this many times larger, then averaged down
_MIDDLE = SIZE / 2 + 0.5  # MNIST puts the centre of mass in the middle of pixel 14


def frame(ink: Levels) -> torch.Tensor:
    """Centre ink in [0, 1], at most BOX·SCALE wide and high, and shrink it to (1, 28, 28)."""
    return torch.from_numpy(np.array(centred(ink).reduce(SCALE))).clamp(0, 1)[None]


def is_framed(image: Levels) -> bool:
    """Whether a square image, of any size, is framed this way already."""
    pixel, extents = len(image) / SIZE, []
    for profile in (image.sum(axis=0), image.sum(axis=1)):
        inked = profile.nonzero()[0]
        if not inked.size or abs(_centre(profile) - _MIDDLE * pixel) > pixel:
            return False
        extents.append(inked[-1] - inked[0] + 1)
    return bool(abs(max(extents) - BOX * pixel) <= 2 * pixel)


def _centre(profile: Levels) -> float:
    return float(np.average(np.arange(len(profile)) + 0.5, weights=profile))


def centred(ink: Levels) -> Image.Image:
    """The ink in its place on a canvas that is SIZE·SCALE wide and high."""
    corner = []
    for profile in (ink.sum(axis=0), ink.sum(axis=1)):
        start = round(_MIDDLE * SCALE - _centre(profile))
        corner.append(min(max(start, 0), SIZE * SCALE - len(profile)))
    canvas = Image.new("F", (SIZE * SCALE, SIZE * SCALE))
    canvas.paste(Image.fromarray(ink), (corner[0], corner[1]))
    return canvas
