"""Images that a file stores as one array of numbers, whatever the file's format."""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from capsule_core.data.files import bad_data
from capsule_core.data.labelled import Labelled

PART = 1024  # images that are read at a time
PART_PIXELS = 2**22  # large images come in smaller parts
LONGEST_SIDE = 4096

_BRIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)  # of red, green and blue, as in Pillow

Array = NDArray[Any]


class StoredImages:
    """One split, checked. Its images stay on disk until they are asked for."""

    def __init__(
        self,
        path: Path,
        shape: tuple[int, ...],
        read: Callable[[int], Iterable[Array]],
        labels: Array,
        scale: int | None = None,
    ) -> None:
        """``read(n)`` yields the array of this ``shape`` as it is stored, n images at a time.

        ``scale`` brings its values to 0–255. If it is not given, they are read once to find it.
        """
        self.path, self._read = path, read
        self._layout = image_layout(path, shape[1:])
        self._channels_first = shape[1:] != self._layout and len(shape) == 4
        self.height, self.width, self.channels = self._layout
        self.labels = _whole_numbers(path, labels)  # as the file numbers them
        self._scale = scale or pixel_scale(path, read(self._part_length(0)))

    def parts(self, size: int = 0) -> Iterator[Labelled]:
        """The images in grey, in parts that will still be small once resized to ``size``."""
        length = self._part_length(size)
        for values, labels in zip(
            self._read(length), torch.split(self.labels, length), strict=True
        ):
            last = np.moveaxis(values, 1, -1) if self._channels_first else values
            images = last.reshape(-1, *self._layout).astype(np.float32) * self._scale
            grey = images @ _BRIGHTNESS if self.channels == 3 else images[..., 0]
            pixels = grey.round().clip(0, 255).astype(np.uint8, order="C")
            yield Labelled(torch.from_numpy(pixels)[:, None], labels)

    def _part_length(self, size: int) -> int:
        return min(PART, max(1, PART_PIXELS // max(self.height, self.width, size) ** 2))


def image_layout(path: Path, shape: tuple[int, ...]) -> tuple[int, int, int]:
    """(height, width, channels) of an image that is stored in this shape."""
    match shape:
        case (pixels,) if math.isqrt(pixels) ** 2 == pixels > 1:
            height, width, channels = math.isqrt(pixels), math.isqrt(pixels), 1
        case (height, width):
            channels = 1
        case (height, width, 1 | 3 as channels) | (1 | 3 as channels, height, width):
            pass
        case _:
            raise bad_data(
                path,
                f"each image has {'×'.join(map(str, shape)) or 1} values, which is neither height "
                "× width, with 1 or 3 channels, nor the pixels of a square in one row",
            )
    if not 0 < min(height, width) <= max(height, width) <= LONGEST_SIDE:
        raise bad_data(
            path,
            f"its images are {height:,}×{width:,} pixels, and a side must be from 1 to "
            f"{LONGEST_SIDE:,}",
        )
    return height, width, channels


def pixel_scale(path: Path, parts: Iterable[Array]) -> int:
    """The factor that brings pixels to 0–255. Only all parts together show if it is needed."""
    ends, fractions = [], False
    for values in parts:
        ends += [float(values.min()), float(values.max())]
        fractions = values.dtype.kind in "fb"
    darkest, brightest = np.min(ends), np.max(ends)
    if not 0 <= darkest <= brightest <= 255:
        raise bad_data(
            path, f"its pixels run from {darkest:g} to {brightest:g}, not 0 to 255 or 0 to 1"
        )
    return 255 if fractions and brightest < 1.01 else 1  # rounding may leave white just above 1


def _whole_numbers(path: Path, labels: Array) -> torch.Tensor:
    with np.errstate(invalid="ignore"):  # NaN is caught by the comparison
        whole = labels.astype(np.int64)
    if (whole != labels).any():
        raise bad_data(path, "its labels are not whole numbers")
    return torch.from_numpy(whole)
