"""The IDX format of MNIST and its relatives."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from capsule_core.data.arrays import PART, Array, StoredImages
from capsule_core.data.files import Split, bad_data, unpacked
from capsule_core.data.labelled import Labelled

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}

# train-images-idx3-ubyte, emnist-letters-test-labels-idx1-ubyte.gz, train-images.idx3-ubyte, …
IDX_NAME = re.compile(
    r"(?P<set>(?!\.).*?)(?:(?P<split>train|t10k|test)(?:ing)?[-_.])?(?P<part>images|labels)"
    r"[-_.](?:idx\d?(?:[-_.](?:u?byte|short|int|float|double))?|ubyte)(?:\.gz|\.Z)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _IdxFile:
    path: Path
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def parts(self, length: int) -> Iterator[Array]:
        """The array, cut along its first axis."""
        with unpacked(self.path) as file:
            file.seek(4 + 4 * len(self.shape))
            while content := file.read(length * math.prod(self.shape[1:]) * self.dtype.itemsize):
                values: Array = np.frombuffer(content, self.dtype).reshape(-1, *self.shape[1:])
                yield values.astype(self.dtype.newbyteorder("="))


def _checked(path: Path, *dimensions: int) -> _IdxFile:
    with unpacked(path) as file:
        magic = file.read(4)
        if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in _TYPES:
            raise bad_data(path, "it is not an IDX file")
        if magic[3] not in dimensions:
            raise bad_data(path, f"it has {magic[3]} dimensions, not {dimensions[0]}")
        dtype, sizes, start = np.dtype(_TYPES[magic[2]]), file.read(4 * magic[3]), file.tell()
        if not (found := file.seek(0, io.SEEK_END) - start):
            raise bad_data(path, "it holds no values")
    shape = tuple(np.frombuffer(sizes, ">u4").tolist())
    if found != (promised := math.prod(shape) * dtype.itemsize):
        raise bad_data(path, f"its header promises {promised} bytes and it holds {found}")
    return _IdxFile(path, dtype, shape)


def read_idx(path: Path, dimensions: int) -> torch.Tensor:
    """The array in a file, in the file's own type."""
    return torch.from_numpy(np.concatenate([*_checked(path, dimensions).parts(PART)]))


def find_idx_files(path: Path) -> dict[Split, dict[str, Path]]:
    """The "images" and "labels" files of each split. A name with no split is training data.

    ``path`` is a folder with one data set, or any file of the set that is wanted.
    """
    chosen = None if path.is_dir() else IDX_NAME.fullmatch(path.name)
    folder = path.parent if chosen else path
    found: dict[Split, dict[str, Path]] = {}
    sets = set()
    # A .Z file is taken, to be refused by name, only if it has not been unpacked beside itself.
    for file in sorted(folder.iterdir(), key=lambda file: (file.suffix == ".Z", file)):
        name = IDX_NAME.fullmatch(file.name)
        if name and file.is_file() and (not chosen or name["set"] == chosen["set"]):
            split: Split = "train" if (name["split"] or "train").lower() == "train" else "t10k"
            found.setdefault(split, {}).setdefault(name["part"].lower(), file)
            sets.add(name["set"])
    if len(sets) > 1:
        listed = ", ".join(f"{name}…" for name in sorted(sets))
        raise bad_data(
            folder, f"it holds several IDX data sets ({listed}). Name a file of the one you want"
        )
    return found


def open_idx(path: Path, split: Split) -> StoredImages:
    files = find_idx_files(path).get(split, {})
    folder = path if path.is_dir() else path.parent
    for part, example in (("images", "idx3"), ("labels", "idx1")):
        if part not in files:
            raise bad_data(folder, f"it holds no file like {split}-{part}-{example}-ubyte")
    images = _checked(files["images"], 3, 4)
    # QMNIST gives each image a row of numbers about its writer. The first is the class.
    rows = _checked(files["labels"], 1, 2).parts(PART)
    labels = np.concatenate([part.reshape(len(part), -1)[:, 0].copy() for part in rows])
    if images.shape[0] != len(labels):
        raise bad_data(folder, f"it has {images.shape[0]} {split} images and {len(labels)} labels")
    return StoredImages(images.path, images.shape, images.parts, labels, files["labels"].name)


def read_split(folder: Path, split: Split) -> Labelled:
    return Labelled.joined(open_idx(folder, split).parts())
