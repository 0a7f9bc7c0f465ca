"""A picture of several digits as a sheet for the network of poses. Nothing is cut into digits."""

from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from scipy import ndimage

from capsule_core.errors import InputError
from capsule_core.ink.border import erase_border
from capsule_core.ink.colour import ink_grey
from capsule_core.ink.image_files import PictureFile, decode_with_side
from capsule_core.ink.levels import TOUCHING, Levels, bounds, scaled_to
from capsule_core.ink.lines import erase_lines
from capsule_core.ink.marks import FAINTEST_INK
from capsule_core.ink.paper import ink_is_light, lift_ink
from capsule_core.ink.strokes import SHEET_PEN
from capsule_core.ink.weight import stroke_width

# The length that the usual mark is given, in pixels. A mark is one digit, or several that touch.
MARK_LENGTHS = (24, 48, 96)
_SPECK = 0.03  # a mark with less ink than this share of the largest mark's is erased
_MARGIN = 4  # pixels of the sheet


class Sheet(NamedTuple):
    """The sheet's point (x, y) is the picture's (left + x / zoom, top + y / zoom)."""

    image: torch.Tensor  # (1, H, W)
    left: float
    top: float
    zoom: float


def read_sheets(file: PictureFile, longest_side: int) -> list[Sheet]:
    """The picture's ink, white on black, at each size at which its digits may be legible."""
    picture, original_side = decode_with_side(file)
    grey = np.asarray(ink_grey(picture), np.float32) / np.float32(255)
    ink = erase_border(erase_lines(lift_ink(1 - grey if ink_is_light(grey) else grey)))
    if ink.max() < FAINTEST_INK:
        raise InputError("no_ink", "There is no ink: the picture is blank.")
    ink, usual = _marks(ink)
    rows, columns = bounds(ink > 0)
    ink, reduced = ink[rows, columns], max(picture.size) / original_side

    sheets = []
    sides = (round(max(ink.shape) * length / usual) for length in MARK_LENGTHS)
    for side in sorted({min(side, longest_side - 2 * _MARGIN) for side in sides}):
        zoom = side / max(ink.shape)
        # Averaging down would fade a hairline away, so it is first made as wide as a pen's stroke.
        missing = max(round((SHEET_PEN / zoom - stroke_width(ink)) / 2), 0)
        wide = ndimage.maximum_filter(ink, 2 * missing + 1)
        image = np.pad(scaled_to(wide, side, Image.Resampling.BILINEAR).clip(0, 1), _MARGIN)
        left, top = ((edge.start - _MARGIN / zoom) / reduced for edge in (columns, rows))
        sheets.append(Sheet(torch.from_numpy(image)[None], left, top, zoom * reduced))
    return sheets


def _marks(ink: Levels) -> tuple[Levels, float]:
    """The ink without specks and with its strokes at about 1, and the usual mark's length."""
    labels, _ = ndimage.label(ink > 0.25 * ink.max(), TOUCHING)
    amounts = np.bincount(labels.ravel(), ink.ravel())[1:]
    kept = amounts >= _SPECK * amounts.max()
    lengths = np.array([max(ink[box].shape) for box in ndimage.find_objects(labels)])
    usual = np.quantile(lengths[kept], 0.5, weights=amounts[kept], method="inverted_cdf")
    marked = np.append(False, kept)[labels]
    strong = np.minimum(ink / np.quantile(ink[marked], 0.8), 1)
    return np.where(ndimage.maximum_filter(marked, 3), strong, 0).astype(np.float32), float(usual)
