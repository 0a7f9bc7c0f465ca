"""Choosing, among all the marks on the paper, those that make up the digit."""

import numpy as np
from scipy import ndimage

from capsule_core.errors import InputError
from capsule_core.ink.levels import TOUCHING, Levels, Mask, bounds, extent, rim

FAINTEST_INK = 0.07  # as a share of the paper's brightness
_BLANK = "There is no ink: the picture is blank."


def isolate_digit(ink: Levels) -> tuple[Levels, int]:
    """The digit, closely cropped and with its strokes at about 1, and the number of marks."""
    # A blot may be darker than the digit, so find the digit first and then measure its own ink.
    seed = _main_mark(ink, ink > 0.2 * ink.max())
    level = float(np.quantile(ink[seed], 0.9))
    marked = ink > 0.3 * level
    digit, marks = _with_neighbours(_main_mark(ink, marked & seed), marked, ink / level)
    if level < FAINTEST_INK or _is_stray(digit):
        raise InputError("no_ink", _BLANK)
    # The faint rim of a stroke says where its edge lies to a fraction of a pixel.
    near = _widened(bounds(digit), 1)
    digit = ndimage.maximum_filter(digit[near], 3) & (ink[near] > 0)
    return np.where(digit, np.minimum(ink[near] / level, 1), 0)[bounds(digit)], marks


def _widened(box: tuple[slice, slice], margin: int) -> tuple[slice, ...]:
    return tuple(slice(max(0, side.start - margin), side.stop + margin) for side in box)


def _is_stray(mark: Mask) -> bool:
    """A speck, or a sliver along the picture's edge."""
    if extent(mark) < max(4, 0.012 * max(mark.shape)):
        return True
    height, width = np.array(mark[bounds(mark)].shape) / mark.shape
    contact = rim(mark).sum()
    is_side = width < 0.05 and contact > 0.4 * extent(mark)  # a 1 only meets the edge
    return bool(contact and (height < min(0.05, width / 4) or is_side))


def _main_mark(ink: Levels, marked: Mask) -> Mask:
    """The mark with the longest and darkest outline, preferring those clear of the edges."""
    # Pencil and chalk leave a stroke in crumbs.
    joined = ndimage.maximum_filter(marked, 1 + 2 * (max(ink.shape) // 300))
    labels, count = ndimage.label(joined, TOUCHING)
    if not count:
        raise InputError("no_ink", _BLANK)
    outline = joined & ~ndimage.minimum_filter(joined, 3, mode="nearest")
    depth = np.bincount(labels[marked], ink[marked] ** 2) / np.bincount(labels[marked]).clip(1)
    score = np.bincount(labels[outline], minlength=count + 1).clip(1) * depth
    contact = np.bincount(rim(labels), minlength=count + 1)
    for label, box in enumerate(ndimage.find_objects(labels), start=1):
        if contact[label]:
            # The edge of the page lies along the picture's edge. A digit only meets it.
            score[label] *= 0.05 if contact[label] > 0.5 * max(ink[box].shape) else 0.2
    return np.asarray((labels == 1 + score[1:].argmax()) & marked)


def _with_neighbours(main: Mask, marked: Mask, ink: Levels) -> tuple[Mask, int]:
    """Add the loose bar of a 5 or the rest of a broken stroke, and count the tall marks."""
    labels, count = ndimage.label(marked, TOUCHING)
    area = np.bincount(labels[marked], minlength=count + 1)
    is_dark = np.bincount(labels[ink > 0.5], minlength=count + 1) > 0
    contact = np.bincount(rim(labels), minlength=count + 1)
    is_edge = contact > np.maximum(0.6 * min(ink.shape), 16)

    digit = main
    for _ in range(6):
        size = extent(digit)
        near = _widened(bounds(digit), int(0.35 * size) + 2)
        distance = ndimage.distance_transform_edt(~digit[near])[marked[near]]
        gap = np.full(count + 1, np.inf)
        np.minimum.at(gap, labels[near][marked[near]], distance)
        # The larger a piece, the further off it may lie.
        share = area / digit.sum()
        allowed = size * np.select([share > 0.1, share > 0.04], [0.35, 0.15], 0.04)
        allowed[contact > 0] *= 1 if size > 0.8 * max(ink.shape) else 0.2
        joins = (gap > 0) & (gap <= np.maximum(allowed, 2)) & is_dark & ~is_edge
        if not joins.any():
            break
        digit = digit | joins[labels]
    height = np.array([0, *(len(ink[box]) for box in ndimage.find_objects(labels))])
    is_tall = height > 0.6 * len(digit[bounds(digit)])
    is_inked = np.bincount(labels[marked], ink[marked]) > 0.45 * area
    return digit, int((is_tall & is_inked & (contact < 0.7 * height)).sum())
