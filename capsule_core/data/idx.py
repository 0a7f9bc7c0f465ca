"""The IDX format of MNIST and its relatives."""

import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray

from capsule_core.data.files import bad_data, unpacked
from capsule_core.data.labelled import Labelled

Split = Literal["train", "t10k"]  # t10k is MNIST's name for the test split

PART = 1024  # images that are read at a time

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}

# train-images-idx3-ubyte, emnist-letters-test-labels-idx1-ubyte.gz, train-images.idx3-ubyte, …
_NAME = re.compile(
    r"(?P<set>(?!\.).*?)(?:(?P<split>train|t10k|test)(?:ing)?[-_.])?(?P<part>images|labels)"
    r"[-_.](?:idx\d?(?:[-_.](?:u?byte|short|int|float|double))?|ubyte)(?:\.gz)?",
    re.IGNORECASE,
)


def read_idx(path: Path, dimensions: int) -> torch.Tensor:
    """The array in a file, in the file's own type."""
    return torch.cat([*_parts(path, dimensions)])


def _parts(path: Path, dimensions: int) -> Iterator[torch.Tensor]:
    """The array, cut along its first axis. The whole file is checked before the first part."""
    with unpacked(path) as file:
        magic = file.read(4)
        if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in _TYPES:
            raise bad_data(path, "it is not an IDX file")
        if magic[3] != dimensions:
            raise bad_data(path, f"it has {magic[3]} dimensions, not {dimensions}")
        dtype, sizes, start = np.dtype(_TYPES[magic[2]]), file.read(4 * dimensions), file.tell()
        if not (found := file.seek(0, io.SEEK_END) - start):
            raise bad_data(path, "it holds no values")
        count, *shape = np.frombuffer(sizes, ">u4").tolist()
        item = math.prod(shape) * dtype.itemsize
        if found != count * item:
            raise bad_data(path, f"its header promises {count * item} bytes and it holds {found}")
        file.seek(start)
        while content := file.read(PART * item):
            values: NDArray[Any] = np.frombuffer(content, dtype).reshape(-1, *shape)
            yield torch.from_numpy(values.astype(dtype.newbyteorder("=")))


def find_idx_files(folder: Path) -> dict[Split, dict[str, Path]]:
    """The "images" and "labels" files of each split. A name with no split is training data."""
    found: dict[Split, dict[str, Path]] = {}
    sets = set()
    for path in sorted(folder.iterdir()):
        if (name := _NAME.fullmatch(path.name)) and path.is_file():
            split: Split = "train" if (name["split"] or "train").lower() == "train" else "t10k"
            found.setdefault(split, {}).setdefault(name["part"].lower(), path)
            sets.add(name["set"])
    if len(sets) > 1:
        listed = ", ".join(f"{name}…" for name in sorted(sets))
        raise bad_data(folder, f"it holds several IDX data sets ({listed}); give each a folder")
    return found


class IdxSplit:
    """One split's files, checked. Its images stay on disk until they are asked for."""

    def __init__(self, folder: Path, split: Split) -> None:
        files = find_idx_files(folder).get(split, {})
        for part, example in (("images", "idx3"), ("labels", "idx1")):
            if part not in files:
                raise bad_data(folder, f"it holds no file like {split}-{part}-{example}-ubyte")
        self._path = files["images"]
        count, self._scale = _count_and_scale(self._path)
        labels = read_idx(files["labels"], 1)
        if count != len(labels):
            raise bad_data(folder, f"it has {count} {split} images and {len(labels)} labels")
        if (labels.long() != labels).any():
            raise bad_data(files["labels"], "its labels are not whole numbers")
        self.labels = labels.long()  # as the file numbers them

    def parts(self) -> Iterator[Labelled]:
        for images, labels in zip(
            _parts(self._path, 3), torch.split(self.labels, PART), strict=True
        ):
            yield Labelled((images.float() * self._scale).round().byte()[:, None], labels)


def read_split(folder: Path, split: Split) -> Labelled:
    return Labelled.joined(IdxSplit(folder, split).parts())


def _count_and_scale(path: Path) -> tuple[int, int]:
    """The number of images, and the factor that brings their pixels to 0–255."""
    count, ends = 0, []
    for images in _parts(path, 3):
        count += len(images)
        ends += [float(images.min()), float(images.max())]
    darkest, brightest = np.min(ends), np.max(ends)
    if not 0 <= darkest <= brightest <= 255:
        raise bad_data(path, f"its pixels run from {darkest:g} to {brightest:g}, not 0 to 255")
    return count, 255 if images.is_floating_point() and brightest <= 1 else 1
