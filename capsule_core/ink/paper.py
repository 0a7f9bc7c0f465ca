"""Telling ink from paper, whichever is the darker and however the light falls.

A grey closing paints over every dark thing that is narrower than its window and leaves the rest,
the edge of a shadow included. What it leaves is the paper, and what it paints over is the ink.
"""

import numpy as np
from scipy import ndimage

from capsule_core.ink.levels import (
    Levels,
    Mask,
    extent,
    largest_piece,
    resized,
    rim,
    shrunk,
    solidity,
)

_TINY = 24  # pixels; in a picture up to this size, strong contrast rules out shadows
_SMALL = 48  # in a picture up to this size, a bold digit may leave hardly any paper bare
_WIDE = 0.7  # of the picture: a window that is wider than any stroke


def ink_is_light(grey: Levels) -> bool:
    """Ink is what is narrow and also unlike its surroundings. The hole of an 8 is only narrow."""
    grey = shrunk(grey, 512)
    around = _surroundings(grey)
    dark = np.minimum(_paper(grey), around) - grey
    light = grey - np.maximum(1 - _paper(1 - grey), around)
    # The power lets a few strong pixels outvote a great deal of grain.
    return bool(np.square(light.clip(0) ** 2).sum() > np.square(dark.clip(0) ** 2).sum())


def _surroundings(grey: Levels) -> Levels:
    """A guess at the paper that holds whether the ink is lighter or darker."""
    small = shrunk(grey, 32)
    tolerance = 0.05 * np.ptp(small)
    # A level that fills most of the picture is paper, even if the rim shows a cell's border.
    is_even, distance = _is_evenly_lit(grey), abs(small - np.median(small))
    is_cell = min(grey.shape) > max(20, 0.85 * max(grey.shape)) and (is_even or len(grey) <= _SMALL)
    is_bare = max(grey.shape) > _SMALL and (distance < tolerance).mean() > 0.75
    if is_bare or (is_cell and (distance < 4 * tolerance).mean() > 0.6):
        return np.full_like(grey, np.median(small))
    # Even a digit that touches every edge leaves most of the corners free.
    corners = small[[0, 0, -1, -1], [0, -1, 0, -1]]
    outskirts = np.concatenate([rim(small), corners.repeat(len(rim(small)) // 8)])
    level = np.median(outskirts)
    if is_even or (abs(outskirts - level) < tolerance).mean() > 0.7:
        return np.full_like(grey, level)
    return resized(ndimage.median_filter(small, size=21, mode="nearest"), grey.shape)


def lift_ink(grey: Levels) -> Levels:
    """How much of the paper's light each pixel takes away. Bare paper is 0, grain and all."""
    if np.ptp(grey) > 0.03 and _is_two_tone(grey):
        grey = (grey - grey.min()) / np.ptp(grey)  # without grain, the palest ink can be trusted
    elif max(grey.shape) > 2 * _SMALL and np.median(abs(np.diff(grey.ravel()))) > 0.004:  # grain
        grey = ndimage.gaussian_filter(grey, 0.8)
    paper = _paper(grey)
    # The floor keeps the noise in a black area from being magnified into ink.
    ink = (paper - grey) / np.maximum(paper, max(0.5 * paper.max(), 0.4))

    # A closing rides on top of the grain. Low quantiles measure the grain whatever the ink covers.
    low, higher = np.quantile(ink[::2, ::2] if ink.size > 10_000 else ink, [0.067, 0.31])
    noise = float(higher - low)  # these lie 1.5 and 0.5 standard deviations below the mean
    if _is_evenly_lit(grey) and noise > 0.03:
        noise = 0  # what looked like grain is a soft digit that fills the frame
    else:
        ink = ink - (higher + noise / 2)
    if ink.max() < 7 * noise:
        return np.zeros_like(grey)
    return np.where(ink > min(3 * noise, 0.25 * ink.max()), ink, 0).astype(np.float32)


def _paper(grey: Levels) -> Levels:
    """The bare paper. A narrow window follows shadows, but mistakes bold strokes for them."""
    if _is_evenly_lit(grey):
        return np.asarray(ndimage.grey_closing(grey, size=max(grey.shape) | 1))
    narrow = max(9, max(grey.shape) // 14 | 1)
    paper = _closed(grey, narrow)
    bold = _bold_ink(paper, float((paper - grey).max()))
    if bold is None:
        # Strokes that only just fit the window overflow it where they meet.
        fine = paper - grey
        is_tight = ndimage.minimum_filter(fine > max(fine.max() / 2, 0.1), narrow // 2 | 1).any()
        return _closed(grey, 2 * narrow + 1) if is_tight else paper
    if rim(bold).any():
        # A close crop leaves strokes lying along the edge, which only mirroring makes narrow.
        return np.asarray(ndimage.grey_closing(grey, size=int(_WIDE * max(grey.shape)) | 1))
    thickness = 2 * ndimage.distance_transform_cdt(bold).max() * len(grey) / len(bold)
    return _closed(grey, max(int(1.8 * thickness), narrow) | 1)


def _closed(grey: Levels, window: int) -> Levels:
    # Repeating the edge continues a shadow outwards. Mirroring would fold it into a stroke.
    margin = window // 2 + 1
    closed = ndimage.grey_closing(np.pad(grey, margin, mode="edge"), size=window)
    return np.asarray(closed[margin:-margin, margin:-margin])


def _is_evenly_lit(grey: Levels) -> bool:
    return bool(max(grey.shape) <= _TINY and np.ptp(grey) > 0.65) or _is_two_tone(grey)


def _is_two_tone(grey: Levels) -> bool:
    """Drawn or scanned: much of it is one extreme level, and no area is a middle grey."""
    levels = (grey - grey.min()) / (np.ptp(grey) or 1)
    if max((levels < 0.007).mean(), (levels > 0.993).mean()) < 0.12:
        return False
    small = shrunk(levels, 48)
    is_flat = ndimage.morphological_gradient(small, size=3) < 0.1
    has_midtones = (is_flat & (small > 0.15) & (small < 0.85)).mean() > 0.02
    return not has_midtones and not (_is_area(small < 0.5) and _is_area(small >= 0.5))


def _is_area(tone: Mask) -> bool:
    """Whether a tone lies to one side of a simple edge, as light and shadow do."""
    piece = largest_piece(tone)
    return bool(rim(piece).mean() > 0.2 and solidity(piece) > 0.85)


def _bold_ink(paper: Levels, fine_depth: float) -> Mask | None:
    """The shape that a narrow window left behind, if it is ink and not a shadow or a table."""
    small = shrunk(paper, 96)
    middle = np.zeros(small.shape, bool)
    middle[tuple(slice(length // 5, length - length // 5) for length in small.shape)] = True
    broad = ndimage.black_tophat(small, size=int(_WIDE * max(small.shape)) | 1)
    depth = broad[middle].max()
    is_sharp = ndimage.morphological_gradient(broad, size=3)[middle].max() > 0.2 * depth
    if depth < max(0.6 * fine_depth, 0.1) or not is_sharp:
        return None
    # The level is taken from the picture itself, where a shadow is whole.
    deepest = np.unravel_index((broad * middle).argmax(), small.shape)
    labels, _ = ndimage.label(small < small[deepest] + depth / 3)
    shape = labels == labels[deepest]
    is_very_dark = small[deepest] < depth / 2
    return shape if _is_a_stroke(shape, depth / max(fine_depth, 0.01), is_very_dark) else None


def _is_a_stroke(shape: Mask, times_fine_ink: float, is_very_dark: bool) -> bool:
    """A shadow is cast from outside the picture, has a simple outline and is seldom very dark."""
    convexity = solidity(shape)
    is_slab = convexity > 0.9 and shape.sum() > max(0.4 * extent(shape) ** 2, 0.08 * shape.size)
    if rim(shape).sum() < 0.12 * max(shape.shape):
        return not is_slab
    if rim(shape).mean() > 0.5 or times_fine_ink < 0.9:
        return False
    return convexity < 0.8 or (is_very_dark and times_fine_ink > 3 and not is_slab)
