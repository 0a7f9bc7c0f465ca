"""Data sets with a row for each image: which column is the label, and which are the pixels."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np

from capsule_core.data.arrays import Array, StoredImages, image_layout, pixel_range
from capsule_core.data.csv_file import CsvFile
from capsule_core.data.files import bad_data
from capsule_core.data.parquet_file import ParquetFile

_LABEL_NAME = re.compile(r"labels?|class|category|target|digit|y")
_ROW_NUMBER_NAME = re.compile(r"|id|imageid|index|unnamed: [\d.]+|__index_level_\d+__")


class Table:
    """One split, in one file or in shards. Only the header is read until it is opened."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.path = paths[0]
        kind = ParquetFile if self.path.suffix.lower() == ".parquet" else CsvFile
        self._files: list[CsvFile | ParquetFile] = [kind(path) for path in paths]
        self._names, image = self._files[0].names, self._files[0].image_column
        if any(file.names != self._names for file in self._files):
            raise bad_data(self.path, "the other files of its split have other columns")
        names = {n: name.lower() for n, name in enumerate(self._names)}
        names = {n: name for n, name in names.items() if not _ROW_NUMBER_NAME.fullmatch(name)}
        self._pixels = _pixel_columns(names) if image is None else [image]
        self._others = {n: names[n] for n in sorted(names.keys() - self._pixels)}
        self._is_square = math.isqrt(len(self._pixels)) ** 2 == len(self._pixels)
        self.has_labels = bool(self._others) or not self._is_square

    def open(self, wanted: str | None) -> StoredImages:
        """Check every row, and keep the labels. ``wanted`` is the user's word for their column."""
        label = self._likely_label() if wanted is None else self._column(wanted)
        pixels = [n for n in self._pixels if n != label]
        if not pixels:
            raise bad_data(self.path, "it has no columns of pixels, such as pixel0, pixel1, …")
        shape = next(self._rows(label, pixels), (None, np.empty(0)))[1].shape[1:]
        if not shape:
            raise bad_data(self.path, "it holds no images")
        image_layout(self.path, shape)
        kept: list[tuple[Array, Array]] = []

        def checked() -> Iterator[Array]:
            for labels, images in self._rows(label, pixels):
                if images.shape[1:] != shape:
                    raise bad_data(self.path, "its images are not all of one size")
                kept.append((labels, images.reshape(len(images), -1)[:, [0, -2, -1]]))
                yield images

        def parts(length: int) -> Iterator[Array]:
            images = (image for _, part in self._rows(label, pixels) for image in part)
            while part := list(islice(images, length)):
                yield np.stack(part)

        levels = pixel_range(self.path, checked())
        labels, corners = map(np.concatenate, zip(*kept, strict=True))
        if wanted is None and label in self._pixels and _seems_last(labels, corners):
            raise bad_data(
                self.path,
                "no column is named as the label, and by their values its labels may be in the "
                "last column, not the first. Say which, with --label last or --label first",
            )
        origin = f"column {self._names[label]!r}"
        return StoredImages(self.path, (len(labels), *shape), parts, labels, origin, levels)

    def _rows(self, label: int, pixels: list[int]) -> Iterator[tuple[Array, Array]]:
        return (part for file in self._files for part in file.rows(label, pixels))

    def _likely_label(self) -> int:
        if not self.has_labels:
            raise bad_data(
                self.path,
                f"it has {len(self._pixels)} pixels in each row and no label, as Kaggle's test.csv "
                "has. Give a file with labels, such as train.csv",
            )
        exact = [n for n, name in self._others.items() if name == "label"]
        usual = [n for n, name in self._others.items() if _LABEL_NAME.fullmatch(name)]
        if not usual and not self._is_square:  # it is numbered as the pixels are
            return self._pixels[0]
        first, *rivals = exact or usual or self._others
        if rivals:
            raise bad_data(
                self.path,
                f"its label could be any of {self._listed([first, *rivals])}. Name it with --label",
            )
        return first

    def _column(self, wanted: str) -> int:
        named = {name.lower(): n for n, name in enumerate(self._names) if name}
        columns = {"first": min(named.values()), "last": max(named.values())} | named
        if wanted.lower() not in columns:
            choices = self._listed([*self._others]) or "'first' or 'last'"
            raise bad_data(self.path, f"it has no column {wanted!r}. --label can be {choices}")
        return columns[wanted.lower()]

    def _listed(self, columns: list[int]) -> str:
        return ", ".join(repr(self._names[n]) for n in columns[:12])


def _pixel_columns(names: dict[int, str]) -> list[int]:
    """The most columns that are named alike but for their numbers, in the order of those.

    "pixel7" and "1x8" say where they belong, in whatever order the columns have been put.
    """
    forms = {n: re.sub(r"\d+", "0", name) for n, name in names.items() if re.search(r"\d", name)}
    usual = mode(forms.values()) if forms else None
    alike = [n for n, form in forms.items() if form == usual]
    return sorted(alike, key=lambda n: [*map(int, re.findall(r"\d{1,9}", names[n]))])


def _seems_last(labels: Array, corners: Array) -> bool:
    """Whether the last column is more like a label than the first is.

    A pixel is usually like the one beside it, and a label is not.
    """
    if labels.dtype.kind == "U":
        return False
    second, last_but_one, last = corners.T
    at_start, at_end = np.abs(labels - second).mean(), np.abs(last - last_but_one).mean()
    return bool(at_end > 2 * at_start or (not labels.any() and np.ptp(last)))
