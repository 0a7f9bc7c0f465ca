"""The IDX format of MNIST and its relatives."""

import gzip
import math
import zlib
from pathlib import Path
from typing import Literal

import numpy as np
import torch

from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError

Split = Literal["train", "t10k"]


def bad_data(path: Path, cause: str) -> InputError:
    return InputError("bad_data", f"{path} cannot be used: {cause}.", name=path.name)


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if its name ends in .gz."""
    try:
        return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise bad_data(path, f"it is not a whole gzip file ({error})") from error


def read_idx(path: Path, dimensions: int) -> torch.Tensor:
    content = read_bytes(path)
    start = 4 + 4 * dimensions
    if len(content) < start or content[:4] != bytes([0, 0, 0x08, dimensions]):
        raise bad_data(path, f"it is not an IDX file of bytes with {dimensions} dimensions")
    shape = np.frombuffer(content, ">u4", dimensions, offset=4).tolist()
    promised, found = math.prod(shape), len(content) - start
    if found != promised or not found:
        raise bad_data(path, f"its header promises {promised} values and it holds {found}")
    return torch.tensor(np.frombuffer(content, np.uint8, offset=start).reshape(shape))


def read_split(folder: Path, split: Split) -> Labelled:
    images = read_idx(_find(folder, f"{split}-images", 3), 3)
    labels = read_idx(_find(folder, f"{split}-labels", 1), 1)
    if len(images) != len(labels):
        raise bad_data(folder, f"it has {len(images)} {split} images and {len(labels)} labels")
    return Labelled(images[:, None], labels.long())


def _find(folder: Path, stem: str, dimensions: int) -> Path:
    # Some archive tools restore the name with a dot: train-images.idx3-ubyte.
    names = [f"{stem}{joint}idx{dimensions}-ubyte{end}" for joint in "-." for end in ("", ".gz")]
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise bad_data(folder, f"it holds neither {names[0]} nor {names[1]}")
