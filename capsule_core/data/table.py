"""Data sets in CSV, as Kaggle has MNIST: a row for each image, with its label and its pixels."""

import csv
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np

from capsule_core.data.arrays import Array, StoredImages, image_layout, pixel_scale
from capsule_core.data.files import bad_data, text_lines

_DELIMITERS = "\t;|,"  # the comma is last, because beside any other it is a decimal mark
_LABEL_NAMES = ("label", "labels", "class", "target", "digit", "y")
_ROW_NUMBER_NAMES = ("", "id", "imageid", "index", "unnamed: 0")
_TOP = 30  # lines in which the table must begin
_ROWS = 256  # that are checked at a time

Line = tuple[int, str]  # with its number


class Table:
    """The layout of a file, from its first lines. The rest is read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        longest = max((text for _, text in islice(text_lines(path), _TOP)), key=len, default="")
        self._delimiter = next((mark for mark in _DELIMITERS if mark in longest), ",")
        top = [(number, self._cells(text)) for number, text in islice(self._lines(0), _TOP)]
        # Above the first row of numbers there may be a title, and then the header.
        first = next((n for n, (_, cells) in enumerate(top) if _is_image(cells)), None)
        if first is None:
            raise bad_data(path, "it has no rows of numbers with commas or semicolons between them")
        self._start, self._width = top[first][0], mode(len(cells) for _, cells in top[first:])
        header = max((cells for _, cells in top[:first]), key=len, default=[])
        if len(header) <= self._width / 2:
            header = []
        elif len(header) == self._width - 1:  # pandas and R do not name their row numbers
            header = ["", *header]
        self._width = len(header) or self._width
        label, pixels = _columns(header, self._width)
        self.has_labels = label is not None
        self._pixel_count = len(pixels)
        self._used = pixels if label is None else [label, *pixels]
        self._is_label_named = bool(header) and not _numbers_in(header[label or 0])

    def open(self) -> StoredImages:
        """Check every row, and keep the labels."""
        if not self.has_labels:
            raise bad_data(
                self.path,
                f"it has {self._pixel_count} pixels in each row and no label, as Kaggle's test.csv "
                "has. Give a file with labels, such as train.csv",
            )
        image_layout(self.path, (self._pixel_count,))
        kept: list[Array] = []

        def pixels() -> Iterator[Array]:
            for rows in self._rows(_ROWS):
                kept.append(rows[:, [0, -1]])
                yield rows[:, 1:]

        scale = pixel_scale(self.path, pixels())
        labels, last = np.concatenate(kept).T
        if not self._is_label_named and not labels.any() and np.ptp(last):
            raise bad_data(
                self.path,
                "its first column is all zeros, so its labels may be in the last. Add a header in "
                'which their column is named "label" and the others "pixel0", "pixel1" and so on',
            )
        return StoredImages(
            self.path,
            (len(labels), self._pixel_count),
            lambda length: (rows[:, 1:] for rows in self._rows(length)),
            labels,
            scale,
        )

    def _lines(self, start: int) -> Iterator[Line]:
        """Without the empty rows and columns that a spreadsheet leaves around a table."""
        margin = f"{self._delimiter} "
        for number, text in text_lines(self.path):
            if number >= start and text.strip(f'{margin}"\x1a'):
                yield number, text.strip(margin)

    def _rows(self, length: int) -> Iterator[Array]:
        """Each row has the label and then the pixels, whatever else the file's rows have."""
        lines = self._lines(self._start)
        while part := list(islice(lines, length)):
            try:
                rows = self._parse([text for _, text in part])
            except ValueError as error:
                raise bad_data(self.path, self._first_fault(part) or str(error)) from error
            yield rows

    def _parse(self, lines: list[str]) -> Array:
        delimiter = self._delimiter
        rows = np.loadtxt(
            lines if delimiter == "," else [line.replace(",", ".") for line in lines],
            np.float32,
            delimiter=delimiter,
            quotechar='"',
            comments=None,
            usecols=self._used,
            ndmin=2,
        )
        # NumPy overlooks surplus values, though they mean that a row's pixels may be shifted.
        long = (line for line in lines if line.count(delimiter) >= self._width)
        is_shifted = any(len(self._cells(line)) > self._width for line in long)
        if is_shifted or len(rows) != len(lines) or not np.isfinite(rows).all():
            raise ValueError("its rows do not hold one number in each column")
        return rows

    def _first_fault(self, lines: list[Line]) -> str | None:
        """NumPy counts rows within a part. People need the line of their file."""
        for number, text in lines:
            cells = self._cells(text)
            if not max(self._used) < len(cells) <= self._width:
                return f"line {number} has {len(cells)} values, not {self._width}"
            for column in self._used:
                cell = cells[column]
                if not _is_number(cell if self._delimiter == "," else cell.replace(",", ".")):
                    return f"line {number} has {cell[:30]!r} as value {column + 1}, not a number"
        return None

    def _cells(self, text: str) -> list[str]:
        try:
            return [cell.strip() for cell in next(csv.reader([text], delimiter=self._delimiter))]
        except csv.Error as error:
            raise bad_data(self.path, f"it is not a CSV file ({error})") from error


def _columns(header: list[str], width: int) -> tuple[int | None, list[int]]:
    """Which column is the label, if any is, and which are the pixels, in reading order."""
    names = {n: name.lower() for n, name in enumerate(header or map(str, range(width)))}
    names = {n: name for n, name in names.items() if name not in _ROW_NUMBER_NAMES}
    # "pixel7" and "1x8" say where they belong, in whatever order the columns have been put.
    pixels = [n for n in names if _numbers_in(names[n])]
    pixels.sort(key=lambda n: _numbers_in(names[n]))
    words = [n for n in names if not _numbers_in(names[n])]
    known = [n for n in words if names[n] in _LABEL_NAMES]
    if known or len(words) == 1:
        return (known or words)[0], pixels
    if not words and math.isqrt(len(pixels)) ** 2 != len(pixels):
        return pixels[0], pixels[1:]
    return None, pixels


def _numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", name)]


def _is_image(cells: list[str]) -> bool:
    """Whether a row is mostly numbers, and not the header 0, 1, 2, … that pandas writes."""
    numbers = [cell for cell in cells if _is_number(cell.replace(",", "."))]
    counts_up = numbers == [str(n) for n in range(len(numbers))]
    return len(cells) > 1 and len(numbers) > len(cells) / 2 and not counts_up


def _is_number(text: str) -> bool:
    try:
        return text.isascii() and math.isfinite(float(text))
    except ValueError:
        return False
