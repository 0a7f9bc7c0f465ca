"""Finding the sheet when a picture also shows what lies around it: a table, a wall, a frame."""

import numpy as np
from scipy import ndimage
from scipy.cluster.vq import kmeans2

from capsule_core.ink.levels import (
    Levels,
    Mask,
    bounds,
    extent,
    largest_piece,
    resized,
    shrunk,
    solidity,
)

_SEARCH_SIDE = 160


def cut_out_sheet(grey: Levels) -> Levels | None:
    """The light or dark area that has the writing on it, if it lies on something else."""
    small = shrunk(grey, _SEARCH_SIDE)
    if not np.ptp(small):
        return None
    tones, _ = kmeans2(small.ravel(), np.array([small.min(), small.max()]), 8, minit="matrix")
    light = small > tones.mean()
    for side in (light, ~light):
        region = ndimage.binary_fill_holes(largest_piece(side))
        outside = ndimage.binary_dilation(region, iterations=5) & ~region
        # The region's rim is a blend of the sheet and the surroundings.
        inner = ndimage.binary_erosion(region, iterations=1 + max(small.shape) // 64)
        # A cell of squared paper is a rectangle too, but there is more paper around it.
        if inner.mean() < 0.03 or not outside.any() or side[outside].mean() > 0.3:
            continue
        is_rectangle = _is_whole_rectangle(region)
        on_dark = np.median(small[outside]) < 0.62 * np.median(small[region])
        if not (is_rectangle or (on_dark and max(small.shape) > 48 and solidity(region) > 0.93)):
            continue
        inside = resized(inner.astype(np.float32), grey.shape) > 0.5
        sheet = np.where(inside, grey, np.median(grey[inside]))[bounds(inside)]
        mark = _largest_mark(sheet if side is light else 1 - sheet)
        if extent(mark) < 0.02 * max(sheet.shape):
            continue
        # The hole of a square 0 or 8 is convex. A digit on a sheet is not, unless it is a 1.
        is_slender = extent(mark) ** 2 > 3.5 * mark.sum()
        if is_rectangle and (is_slender or solidity(mark) < 0.88):
            return sheet
        # Any other outline may be that of a bold 0, or of a deep shadow that cuts the digit in two.
        clear = ndimage.minimum_filter(inside, 5, mode="constant")[bounds(inside)]
        is_fine = side[region].mean() > 0.9 and (is_slender or mark.mean() < 0.01)
        if is_fine and clear[mark].all():
            return sheet
    return None


def _is_whole_rectangle(region: Mask) -> bool:
    # A region that reaches more edges of the picture may be the lit part of the paper.
    edges = sum(edge.any() for edge in (region[0], region[-1], region[:, 0], region[:, -1]))
    if edges > 1:
        return False
    points = np.argwhere(region & ~ndimage.binary_erosion(region))
    angles = np.radians(np.arange(180))
    spans = np.ptp(points @ np.stack([np.cos(angles), np.sin(angles)]), axis=0) + 1
    short, long = min(np.sort(spans.reshape(2, 90), axis=0).T, key=np.prod)
    # A bold 0 fills about 0.8 of the smallest rectangle around it, and more if it is pixellated.
    is_rectangle = region.sum() > (0.9 if short > 24 else 0.98) * short * long
    return bool(is_rectangle and short > max(0.4 * long, 12))


def _largest_mark(sheet: Levels) -> Mask:
    blurred = ndimage.uniform_filter(sheet, 1 + max(sheet.shape) // 200)  # fades ruled lines
    depth = ndimage.black_tophat(blurred, size=max(sheet.shape) // 3 + 1)
    return largest_piece(depth > max(0.08, 0.6 * depth.max()))
