"""Bringing a digit to MNIST's size, and its strokes to MNIST's width."""

import numpy as np
from PIL import Image
from scipy import ndimage

from capsule_core.ink.framing import BOX, SCALE, STROKE_WIDTH
from capsule_core.ink.levels import Levels, Mask, bounds, resized, scaled_to

_SIDE = BOX * SCALE
_BOLDEST = 3.0  # pixels of the final image


def even_strokes(digit: Levels) -> Levels:
    """Scale a cropped digit to fill BOX·SCALE pixels, as if written with MNIST's pen."""
    factor = max(digit.shape) / _SIDE
    if factor > 1 and stroke_width(digit) < 2 * factor:
        # Averaging down would fade a hairline away.
        digit = ndimage.maximum_filter(np.pad(digit, int(factor)), int(factor) + 1)
    digit = scaled_to(digit, _SIDE, Image.Resampling.BICUBIC)
    # A pen presses unevenly, so each stretch of stroke is measured against its own darkest part.
    digit = digit / ndimage.maximum_filter(digit, 2 * SCALE + 1).clip(0.5)
    digit = ((digit - 0.2) / 0.6).clip(0, 1)  # enlarging leaves the edges soft
    if _is_mostly_a_stem(digit > 0.5):
        # MNIST's 1 is a bare stroke. The network takes a printed 1's flag for the bar of a 7.
        digit = resized(digit, (_SIDE, digit.shape[1] // 2 + 1))

    width = stroke_width(digit)
    wanted = float(np.clip(width, STROKE_WIDTH * SCALE, _BOLDEST * SCALE))
    # Widening the strokes enlarges the digit, which then has to shrink to fit again.
    radius = (wanted - width) / (1 - wanted / _SIDE) / 2
    digit = np.pad(digit, SCALE * 2)
    if radius > 0:
        digit = ndimage.grey_dilation(digit, footprint=_disc(radius))
    else:  # the measured width is an average, and the thin parts have to survive
        digit = ndimage.grey_erosion(digit, footprint=_disc(min(-radius, SCALE / 2)))
    return scaled_to(digit[bounds(digit >= 0.3 * digit.max())], _SIDE, Image.Resampling.BILINEAR)


def _is_mostly_a_stem(mark: Mask) -> bool:
    """One solid upright stroke, unlike a blotted 8, with only a short flag or foot beside it."""
    stem = mark[:, mark.sum(axis=0) > 0.8 * _SIDE]
    is_solid = stem.sum() > 0.6 * mark.sum() and stem[_SIDE // 4 : -_SIDE // 4].mean() > 0.99
    return bool(is_solid and mark.any(axis=0).sum() - stem.shape[1] < _SIDE / 3)


def stroke_width(ink: Levels) -> float:
    """A long stroke's area is its width times half its outline."""
    outline = np.hypot(*np.gradient(np.pad(ink, 2))).sum()
    return float(2 * ink.sum() / max(outline, 1))


def _disc(radius: float) -> Mask:
    offsets = np.arange(-round(radius), round(radius) + 1)
    return np.asarray(np.hypot(offsets[:, None], offsets) <= radius + 0.5)
