"""CSV files. PyArrow reads the values, once we have found where the table begins."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.csv

from capsule_core.data.arrays import Array, is_number, side_by_side
from capsule_core.data.files import bad_data, text_lines

_DELIMITERS = "\t;|,"  # the comma is last, because beside any other it is a decimal mark
_TOP = 30  # lines in which the table must begin
_ROWS = 128  # that are parsed at a time

Line = tuple[int, str]  # with its number


class CsvFile:
    image_column = None  # a cell holds one pixel

    def __init__(self, path: Path) -> None:
        self.path = path
        longest = max((text for _, text in islice(text_lines(path), _TOP)), key=len, default="")
        self._delimiter = next((mark for mark in _DELIMITERS if mark in longest), ",")
        top = [(number, self._cells(text)) for number, text in islice(self._lines(0), _TOP)]
        # Above the first row of numbers there may be a title, and then the header.
        first = next((n for n, (_, cells) in enumerate(top) if _is_image(cells)), None)
        if first is None:
            raise bad_data(path, "it has no rows of numbers with commas or semicolons between them")
        self._start, self._top = top[first][0], [cells for _, cells in top[first:]]
        width = mode(map(len, self._top))
        self.names = max((cells for _, cells in top[:first]), key=len, default=[])
        if len(self.names) <= width / 2:  # no header: a column that is in use has its number
            self.names = [str(n + 1) if any(self._sample(n)) else "" for n in range(width)]
        elif len(self.names) == width - 1 and len({*self._sample(0)}) == len(self._top):
            self.names = ["", *self.names]  # R does not name its row numbers

    def rows(self, label: int, pixels: list[int]) -> Iterator[tuple[Array, Array]]:
        """(labels, pixels) of a few rows at a time."""
        # One word among numbers is a slip, such as a row of totals, and not a class.
        has_words = sum(map(is_number, self._sample(label))) < len(self._top) / 2
        types = {label: pa.string() if has_words else pa.float64()}
        types |= dict.fromkeys(pixels, pa.float32())
        lines = self._lines(self._start)
        while part := list(islice(lines, _ROWS)):
            try:
                table = self._parsed(part, {str(n): kind for n, kind in types.items()})
                labels, values = table[0].to_numpy(), side_by_side(table.columns[1:])
                is_labelled = not table[0].null_count and (has_words or np.isfinite(labels).all())
                if len(table) < len(part) or not is_labelled or not np.isfinite(values).all():
                    raise ValueError("its rows do not hold one value in each column")
            except ValueError as error:
                raise bad_data(self.path, self._first_fault(part, types) or str(error)) from error
            yield labels.astype(str if has_words else float), values

    def _parsed(self, lines: list[Line], types: dict[str, pa.DataType]) -> pa.Table:
        width, content = len(self.names), bytearray()
        for _, text in lines:  # PyArrow wants every row whole, even if it only lacks a remark
            count = len(self._cells(text)) if '"' in text else text.count(self._delimiter) + 1
            content += f"{text}{self._delimiter * (width - count)}\n".encode()
        return pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                column_names=[*map(str, range(width))], use_threads=False, block_size=len(content)
            ),
            pyarrow.csv.ParseOptions(delimiter=self._delimiter),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                include_columns=[*types],
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    def _first_fault(self, lines: list[Line], types: dict[int, pa.DataType]) -> str | None:
        """PyArrow counts rows within a part. People need the line of their file."""
        for number, text in lines:
            cells = self._cells(text)
            if not max(types) < len(cells) <= len(self.names):
                values = "value" if len(cells) == 1 else "values"
                return f"line {number} has {len(cells)} {values}, not {len(self.names)}"
            for column, kind in types.items():
                cell, is_word = cells[column], kind == pa.string()
                if not (cell if is_word else is_number(cell)):
                    wanted = "a label" if is_word else "a number"
                    return f"line {number} has {cell[:30]!r} as value {column + 1}, not {wanted}"
        return None

    def _lines(self, start: int) -> Iterator[Line]:
        """With decimal points, and without the empty rows and last cells of a spreadsheet."""
        margin = f"{self._delimiter} \x1a"
        for number, text in text_lines(self.path):
            if number >= start and text.strip(f'{margin}"'):
                pointed = text if self._delimiter == "," else re.sub(r",(?=\d)", ".", text)
                yield number, pointed.rstrip(margin)

    def _sample(self, column: int) -> list[str]:
        return [cells[column] for cells in self._top if column < len(cells)]

    def _cells(self, text: str) -> list[str]:
        try:
            return [cell.strip() for cell in next(csv.reader([text], delimiter=self._delimiter))]
        except csv.Error as error:
            raise bad_data(self.path, f"it is not a CSV file ({error})") from error


def _is_image(cells: list[str]) -> bool:
    """Whether a row is mostly numbers, and not a header that counts its columns."""
    numbers = [cell for cell in cells if is_number(cell)]
    counts_up = any(numbers == [str(n + start) for n in range(len(numbers))] for start in (0, 1))
    return len(cells) > 1 and len(numbers) > len(cells) / 2 and not counts_up
