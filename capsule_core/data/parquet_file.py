"""Parquet files, with a column for each pixel or, as on Hugging Face, one of whole pictures."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from capsule_core.data.arrays import Array, side_by_side
from capsule_core.data.files import bad_data
from capsule_core.errors import InputError
from capsule_core.ink.colour import plain_grey
from capsule_core.ink.image_files import decode

_ROWS = 64  # that are decoded at a time


class ParquetFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened() as file:
            schema = file.schema_arrow
        self.names: list[str] = schema.names
        holds_images = [pa.types.is_nested(kind) or kind == pa.binary() for kind in schema.types]
        self.image_column = holds_images.index(True) if any(holds_images) else None

    def rows(self, label: int, pixels: list[int]) -> Iterator[tuple[Array, Array]]:
        """(labels, pixels) of a few rows at a time."""
        names = [self.names[n] for n in (label, *pixels)]
        with self._opened() as file:
            for batch in file.iter_batches(_ROWS, columns=names, use_threads=False):
                if gaps := [name for name in names if batch[name].null_count]:
                    raise bad_data(self.path, f"its column {gaps[0]!r} has empty cells")
                labels, *values = (batch[name] for name in names)
                if self.image_column is None:
                    images = side_by_side(values)
                else:
                    images = np.stack([self._image(cell) for cell in values[0].to_pylist()])
                yield np.array(labels.to_pylist()), images

    def _image(self, cell: dict[str, bytes | None] | bytes | list[float]) -> Array:
        if isinstance(cell, list):
            return np.array(cell, np.float32)
        try:
            picture = decode(
                io.BytesIO(cell.get("bytes") or b"" if isinstance(cell, dict) else cell)
            )
        except InputError as error:
            raise bad_data(self.path, f"a picture in it cannot be read ({error})") from error
        return np.asarray(plain_grey(picture))

    @contextmanager
    def _opened(self) -> Iterator[pyarrow.parquet.ParquetFile]:
        with self.path.open("rb") as file:
            try:
                yield pyarrow.parquet.ParquetFile(file, pre_buffer=False)
            except InputError:
                raise
            except (pa.ArrowException, OSError) as error:
                raise bad_data(self.path, f"it is not a whole Parquet file ({error})") from error
            except (TypeError, ValueError) as error:
                raise bad_data(self.path, "its images are not numbers, all of one size") from error
