"""The arrays that the cleaning steps hand to one another, and their sizes and shapes."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage, spatial

Levels = NDArray[np.float32]  # (rows, columns)
Mask = NDArray[np.bool_]
Value = TypeVar("Value", bound=np.generic)

TOUCHING = np.ones((3, 3), bool)  # pixels that meet at a corner belong together


def to_picture(levels: Levels) -> Image.Image:
    return Image.fromarray((levels.clip(0, 1) * 255).round().astype(np.uint8))


def resized(
    levels: Levels, shape: tuple[int, ...], method: Image.Resampling = Image.Resampling.BILINEAR
) -> Levels:
    return np.asarray(Image.fromarray(levels).resize((shape[1], shape[0]), method))


def scaled_to(levels: Levels, side: int, method: Image.Resampling = Image.Resampling.BOX) -> Levels:
    """Scaled so that the longer side is this long."""
    shape = tuple(max(1, round(length * side / max(levels.shape))) for length in levels.shape)
    return resized(levels, shape, method)


def shrunk(levels: Levels, side: int) -> Levels:
    return scaled_to(levels, side) if max(levels.shape) > side else levels


def bounds(mask: Mask) -> tuple[slice, slice]:
    """The smallest box around a mask that is not empty."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def extent(mask: Mask) -> int:
    """The longer side of the box around a mask, or 0 for an empty mask."""
    return max(mask[bounds(mask)].shape) if mask.any() else 0


def rim(pixels: NDArray[Value]) -> NDArray[Value]:
    """The pixels along the four edges."""
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def largest_piece(mask: Mask) -> Mask:
    labels, _ = ndimage.label(mask, TOUCHING)
    return np.asarray(labels == 1 + np.bincount(labels.ravel(), minlength=2)[1:].argmax())


def solidity(mask: Mask) -> float:
    """The share of its convex hull that a shape fills: 1 for a disc or a bar, less for a 3."""
    outline = np.argwhere(mask & ~ndimage.binary_erosion(mask))
    corners = outline[:, None] + np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
    return float(mask.sum() / spatial.ConvexHull(corners.reshape(-1, 2)).volume)
