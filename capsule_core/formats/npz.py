"""The arrays of an ``.npz`` or ``.npy`` file, each unpacked only once its header has passed."""

import io
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from capsule_core.errors import InputError
from capsule_core.files import DAMAGED_NPZ


class Archive:
    """A bare ``.npy`` counts as an archive that holds ``u_hat`` alone."""

    def __init__(self, content: bytes, most_bytes: float = math.inf) -> None:
        self._content = content
        self._bytes_left = most_bytes
        with _refusing_damage():
            bare = content.startswith(npy.MAGIC_PREFIX)
            self._zip = None if bare else zipfile.ZipFile(io.BytesIO(content))
        files = self._zip.namelist() if self._zip else ["u_hat.npy"]
        self.names = [name.removesuffix(".npy") for name in files]
        self._files = set(files)

    def array(self, name: str, kinds: str) -> NDArray[np.generic] | None:
        """The array of this name, if there is one. ``kinds`` are NumPy's letters for its type."""
        if f"{name}.npy" not in self._files:
            return None
        with _refusing_damage(), self._open(name) as file:
            count, dtype = _header(file)
            if dtype.kind not in kinds:
                raise InputError(
                    "votes_type", f"{name} cannot be of type {dtype}.", name=name, type=dtype.name
                )
            width = _width(dtype)
            if count * width > self._bytes_left:
                raise too_large(name, count, width, int(self._bytes_left // width))
            if not 0 <= count * dtype.itemsize <= self._stored_size(name):
                raise ValueError("The header promises more than the file holds.")
            self._bytes_left -= count * width
            file.seek(0)
            return npy.read_array(file, allow_pickle=False)

    def unpacked_bytes(self) -> int:
        """The memory that all of the arrays would take, by their headers alone."""
        total = 0
        for name in (file.removesuffix(".npy") for file in self._files if file.endswith(".npy")):
            with _refusing_damage(), self._open(name) as file:
                count, dtype = _header(file)
            total += max(count, 0) * _width(dtype)
        return total

    def _open(self, name: str) -> IO[bytes]:
        return self._zip.open(f"{name}.npy") if self._zip else io.BytesIO(self._content)

    def _stored_size(self, name: str) -> int:
        return self._zip.getinfo(f"{name}.npy").file_size if self._zip else len(self._content)


def _header(file: IO[bytes]) -> tuple[int, np.dtype[np.generic]]:
    """How many values follow, and their type."""
    first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    return math.prod(shape), dtype


def _width(dtype: np.dtype[np.generic]) -> int:
    """Narrow numbers are widened once they are read."""
    return max(dtype.itemsize, 4)


def too_large(name: str, count: int, width: int, limit: int) -> InputError:
    megabytes = math.ceil(count * width / 10**6)
    return InputError(
        "votes_too_large",
        f"{name} unpacks to {count} values ({megabytes} MB), and the limit is {limit}.",
        name=name,
        count=count,
        megabytes=megabytes,
        limit=limit,
    )


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGED_NPZ as error:
        raise InputError("not_npz", "The file is not a whole .npz or .npy file.") from error
