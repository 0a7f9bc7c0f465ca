"""Pen strokes to an MNIST-style image, or to a whole sheet."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

from capsule_core.errors import InputError
from capsule_core.ink.framing import BOX, SCALE, STROKE_WIDTH, frame

Stroke = NDArray[np.float64]  # (points, 2)
SHEET_PEN = 2.2  # pixels; suits digits from 14 to 40 pixels tall
_FINER = 4  # a sheet is drawn this many times larger, then averaged down


def render_strokes(strokes: Sequence[ArrayLike], *, width: float = STROKE_WIDTH) -> torch.Tensor:
    """Draw strokes, each a list of (x, y) with y down, as a (1, 28, 28) image.

    Their place and size do not matter. ``width`` is the pen's, in pixels of the image.
    """
    if not 0 < width < BOX:
        raise InputError("bad_strokes", f"The pen's width must lie between 0 and {BOX} pixels.")
    lines = _checked(strokes)
    if not lines:
        raise InputError("no_ink", "There is no ink: the drawing has no points.")
    points = np.concatenate(lines)
    low = points.min(axis=0)
    extent = points.max(axis=0) - low

    radius = width * SCALE / 2
    room = BOX * SCALE - 2 * radius  # the pen's own width is part of the box
    longest = extent.max() or 1.0  # a lone dot has no size
    columns, rows = np.round(extent / longest * room + 2 * radius).astype(int) + 1
    paper = Image.new("1", (int(columns), int(rows)), 1)
    pen = ImageDraw.Draw(paper)
    for line in lines:
        path = np.round((line - low) / longest * room + radius).ravel().tolist()
        pen.line(path[:2] + path, fill=0)  # the first point twice, so that a dot leaves a mark

    # Ink is whatever lies within the pen's radius of the path, which rounds every end and corner.
    distance = ndimage.distance_transform_edt(np.asarray(paper))
    return frame(np.clip(radius + 0.5 - distance, 0, 1).astype(np.float32))


def render_sheet(
    strokes: Sequence[ArrayLike], height: int, width: int, *, pen: float = SHEET_PEN
) -> torch.Tensor:
    """Draw strokes where they are, as a (1, height, width) image. No strokes give an empty sheet.

    A point (x, y) is in pixels from the top left corner, and ``pen`` is the strokes' width.
    """
    if not 0 < pen < BOX:
        raise InputError("bad_strokes", f"The pen's width must lie between 0 and {BOX} pixels.")
    paper = Image.new("L", (width * _FINER, height * _FINER))
    draw, thickness = ImageDraw.Draw(paper), max(round(pen * _FINER), 1)
    for line in _checked(strokes):
        # The bound keeps a point that lies far off the sheet within what Pillow can draw.
        path = (line.clip(-1e4, 1e4) * _FINER - 0.5).round()
        draw.line(path.ravel().tolist(), fill=255, width=thickness)
        for point in path.tolist():
            draw.circle(point, (thickness - 1) / 2, fill=255)
    return torch.from_numpy(np.array(paper.reduce(_FINER)))[None] / 255


def _checked(strokes: Sequence[ArrayLike]) -> list[Stroke]:
    malformed = InputError(
        "bad_strokes", "Strokes must be a list of strokes, each a list of finite (x, y) points."
    )
    try:
        lines = [np.asarray(stroke, dtype=np.float64) for stroke in strokes]
    except (TypeError, ValueError, OverflowError) as error:
        raise malformed from error
    lines = [line for line in lines if line.shape not in ((0,), (0, 2))]
    # The bound keeps differences between points finite, and NaN fails it too.
    if not all(line.shape[1:] == (2,) and (abs(line) < 1e300).all() for line in lines):
        raise malformed
    return lines
