"""Erasing the border of a cell, or as much of it as a picture shows."""

import numpy as np
from scipy import ndimage

from capsule_core.ink.levels import TOUCHING, Levels, Mask, bounds, extent


def erase_border(ink: Levels) -> Levels:
    """The cell is the whole picture, or else the part that a box or a corner encloses."""
    marked = ink >= 0.22 * ink.max()
    box = max(ndimage.find_objects(ndimage.label(marked, TOUCHING)[0]), key=lambda b: ink[b].size)
    for cell, fewest in ((np.s_[:, :], 1), (box, 2)):
        if (inside := _inside(marked[cell], fewest)) is not None:
            return np.where(ndimage.maximum_filter(inside, 3), ink[cell], 0)
    return ink


def _inside(marked: Mask, fewest: int) -> Mask | None:
    """The marks within the border, if its sides run in enough directions and are not strokes."""
    across, down = _sides(marked), _sides(marked.T).T
    if min(marked.shape) < 20 or (directions := int(across.any()) + down.any()) < fewest:
        return None
    border = ndimage.maximum_filter(across | down, 3)
    labels, _ = ndimage.label(marked & ~border, TOUCHING)
    middle = labels[tuple(slice(length // 5, -(length // 5)) for length in labels.shape)]
    inside = np.isin(labels, middle[middle > 0])
    size, contact = extent(inside), (ndimage.maximum_filter(border, 3) & inside).sum()
    is_flat = inside.any(axis=1).sum() < max(0.15 * len(inside), size / 2)
    if is_flat or contact > (0.6 * size if across.any() else 0):
        return None  # what is left of an 8 or a 0 without its sides, or of a 4 without its stem
    # The bar of a 7 ends where the digit does. A border runs on past it.
    for sides, span in zip((down.T, across), bounds(inside), strict=True):
        if (drawn := np.flatnonzero(sides.any(axis=0))).size:
            overhang = min(span.start - drawn[0], drawn[-1] + 1 - span.stop)
            is_short = drawn.size < (1.15 if contact or directions < 2 else 0.9) * size
            if is_short or (contact and overhang < 0.04 * drawn.size):
                return None
    return inside


def _sides(marked: Mask) -> Mask:
    """Long, nearly level runs of ink near the top or the bottom."""
    height, length = marked.shape
    near = ndimage.maximum_filter(marked, (2 * (length // 60) + 1, 1))
    runs = ndimage.grey_opening(near, (1, int(0.6 * length) | 1), mode="constant")
    runs[height // 5 : -(height // 5)] = False
    return np.asarray(runs & marked)
