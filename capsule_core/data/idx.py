"""The IDX format of MNIST and its relatives."""

import gzip
import math
import re
import zlib
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray

from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError

Split = Literal["train", "t10k"]  # t10k is MNIST's name for the test split

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}

# train-images-idx3-ubyte, emnist-letters-test-labels-idx1-ubyte.gz, train-images.idx3-ubyte, …
_NAME = re.compile(
    r"(?P<set>(?!\.).*?)(?:(?P<split>train|t10k|test)(?:ing)?[-_.])?(?P<part>images|labels)"
    r"[-_.](?:idx\d?(?:[-_.](?:u?byte|short|int|float|double))?|ubyte)(?:\.gz)?",
    re.IGNORECASE,
)


def bad_data(path: Path, cause: str) -> InputError:
    return InputError("bad_data", f"{path} cannot be used: {cause}.", name=path.name)


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzipped. Browsers unpack files and keep the .gz."""
    content = path.read_bytes()
    try:
        return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise bad_data(path, f"it is not a whole gzip file ({error})") from error


def read_idx(path: Path, dimensions: int) -> torch.Tensor:
    """The array in a file, in the file's own type."""
    content = read_bytes(path)
    if len(content) < 4 or content[:2] != b"\0\0" or content[2] not in _TYPES:
        raise bad_data(path, "it is not an IDX file")
    if content[3] != dimensions:
        raise bad_data(path, f"it has {content[3]} dimensions, not {dimensions}")
    dtype, start = np.dtype(_TYPES[content[2]]), 4 + 4 * dimensions
    if len(content) <= start:
        raise bad_data(path, "it holds no values")
    shape = np.frombuffer(content, ">u4", dimensions, offset=4).tolist()
    promised, found = math.prod(shape) * dtype.itemsize, len(content) - start
    if found != promised:
        raise bad_data(path, f"its header promises {promised} bytes and it holds {found}")
    values: NDArray[Any] = np.frombuffer(content, dtype, offset=start).reshape(shape)
    return torch.from_numpy(values.astype(dtype.newbyteorder("=")))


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


def read_split(folder: Path, split: Split) -> Labelled:
    """The images of one split, with their labels as the file numbers them."""
    files = find_idx_files(folder).get(split, {})
    for part, example in (("images", "idx3"), ("labels", "idx1")):
        if part not in files:
            raise bad_data(folder, f"it holds no file like {split}-{part}-{example}-ubyte")
    images, labels = read_idx(files["images"], 3), read_idx(files["labels"], 1)
    if len(images) != len(labels):
        raise bad_data(folder, f"it has {len(images)} {split} images and {len(labels)} labels")
    if (labels.long() != labels).any():
        raise bad_data(files["labels"], "its labels are not whole numbers")
    return Labelled(_as_bytes(images, files["images"])[:, None], labels.long())


def _as_bytes(images: torch.Tensor, path: Path) -> torch.Tensor:
    if images.dtype == torch.uint8:
        return images
    darkest, brightest = float(images.min()), float(images.max())
    if not 0 <= darkest <= brightest <= 255:
        raise bad_data(path, f"its pixels run from {darkest:g} to {brightest:g}, not 0 to 255")
    scale = 255 if images.is_floating_point() and brightest <= 1 else 1
    return (images.float() * scale).round().byte()
