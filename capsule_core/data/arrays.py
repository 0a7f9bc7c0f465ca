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
        origin: str,
        levels: tuple[float, float] | None = None,
    ) -> None:
        """``read(n)`` yields the array of this ``shape`` as it is stored, n images at a time.

        ``origin`` says where the labels were found. ``levels`` is the ``pixel_range``, if known.
        """
        self.path, self._read = path, read
        self._layout = image_layout(path, shape[1:])
        self._channels_first = shape[1:] != self._layout and len(shape) == 4
        self.height, self.width, self.channels = self._layout
        self.labels, self.words = _numbered(path, labels)
        darkest, brightest = levels or pixel_range(path, read(self._part_length(0)))
        self._scale = 255 / (white := _white(brightest))
        self.summary = (
            f"{len(labels):,} images of {self.width}×{self.height}, with pixels from {darkest:g} "
            f"to {brightest:g} (white is {white}) and labels from {origin}"
        )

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


def pixel_range(path: Path, parts: Iterable[Array]) -> tuple[float, float]:
    ends: list[float] = []
    for values in parts:
        ends += [float(values.min()), float(values.max())]
    darkest, brightest = np.min(ends), np.max(ends)
    if not 0 <= darkest <= brightest <= 255:
        raise bad_data(
            path, f"its pixels run from {darkest:g} to {brightest:g}, not 0 to 255 or 0 to 1"
        )
    return darkest, brightest


def _white(brightest: float) -> int:
    """scikit-learn's digits run to 16, and four bits to 15."""
    if brightest < 1.01:  # rounding may leave white just above 1
        return 1
    return int(brightest) if brightest in (15, 16) else 255


def _numbered(path: Path, labels: Array) -> tuple[torch.Tensor, tuple[str, ...]]:
    """The file's own numbers, or else places in the sorted words that its labels are."""
    if labels.dtype.kind in "US":
        texts = np.strings.decode(labels, errors="replace") if labels.dtype.kind == "S" else labels
        words, places = np.unique(np.strings.strip(texts), return_inverse=True)
        if not all(map(is_number, words)):
            return torch.from_numpy(places), tuple(words.tolist())
        labels = words.astype(float)[places]
    if labels.dtype.kind in "buif":
        with np.errstate(invalid="ignore"):  # NaN is caught by the comparison
            whole = labels.astype(np.int64)
        if labels.ndim == 1 and (whole == labels).all():
            return torch.from_numpy(whole), ()
    raise bad_data(path, "its labels are not whole numbers, nor words")


def side_by_side(columns: Iterable[Any]) -> Array:
    """PyArrow's columns as one array, with NaN for an empty cell."""
    return np.array([column.to_numpy(zero_copy_only=False) for column in columns], np.float32).T


def is_number(text: str) -> bool:
    try:
        return text.isascii() and "_" not in text and math.isfinite(float(text))
    except ValueError:
        return False
