"""Data sets in NumPy's .npz archives, such as Keras's mnist.npz. Nothing is unpickled."""

import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from capsule_core.data.arrays import Array, StoredImages
from capsule_core.data.files import Split, bad_data, refuse_other_format
from capsule_core.errors import InputError
from capsule_core.files import DAMAGED_NPZ

# The names of (images, labels). None stands for data that does not say which split it is.
_NAMES: dict[Split | None, tuple[tuple[str, str], ...]] = {
    "train": (("x_train", "y_train"), ("train_images", "train_labels"), ("train_x", "train_y")),
    "t10k": (("x_test", "y_test"), ("test_images", "test_labels"), ("test_x", "test_y")),
    None: (("x", "y"), ("images", "labels"), ("data", "target"), ("images", "target")),
}


def find_arrays(path: Path) -> dict[Split | None, tuple[str, str]]:
    """The archive's members that hold each split's images and labels."""
    with _archive(path) as archive:
        members = {name.removesuffix(".npy").lower(): name for name in archive.namelist()}
    found: dict[Split | None, tuple[str, str]] = {}
    for split, pairs in _NAMES.items():
        for images, labels in pairs:
            if images in members and labels in members and (split or not found):
                found.setdefault(split, (members[images], members[labels]))
            elif images in members and split:
                raise bad_data(path, f"it holds {images} but no {labels}")
    if not found:
        raise bad_data(
            path,
            "it holds neither x_train and y_train, nor x_test and y_test, nor x and y. "
            f"Its arrays are: {', '.join(members) or 'none'}",
        )
    return found


def open_npz(path: Path, images: str, labels: str) -> StoredImages:
    with _archive(path) as archive:
        with archive.open(images) as file:
            shape, _, dtype = _header(file)
        if dtype.kind not in "buif":
            raise bad_data(path, f"{images} holds values of type {dtype}, not pixels")
        if not shape or not shape[0]:
            raise bad_data(path, f"{images} holds no images")
        with archive.open(labels) as file:
            label_shape, _, label_type = _header(file)
    if label_shape[:1] != shape[:1]:
        raise bad_data(path, f"{images} has shape {shape} and {labels} has shape {label_shape}")
    if label_type.kind not in "buifUS":
        cause = f"{labels} holds values of type {label_type}. Save it with .astype(int) or (str)"
        raise bad_data(path, cause)
    classes = np.concatenate([_classes(path, part) for part in _parts(path, labels, 4096)])
    return StoredImages(
        path, shape, partial(_parts, path, images), classes, repr(labels.removesuffix(".npy"))
    )


def _classes(path: Path, labels: Array) -> Array:
    """From labels that are flat, in a column, or one-hot as Keras's ``to_categorical`` makes."""
    rows = labels.reshape(len(labels), -1)
    if rows.shape[1] == 1:
        return rows[:, 0]
    if not (np.isin(rows, (0, 1)).all() and (rows.sum(axis=1) == 1).all()):
        raise bad_data(path, f"it has {rows.shape[1]} labels for each image, and not one-hot")
    classes: Array = rows.argmax(axis=1)
    return classes


def _parts(path: Path, member: str, length: int) -> Iterator[Array]:
    """``numpy.load`` would hold the whole array, which as floats is up to 8 times its pixels."""
    with _archive(path) as archive, archive.open(member) as file:
        shape, by_columns, dtype = _header(file)
        image_bytes = math.prod(shape[1:]) * dtype.itemsize
        if by_columns:  # as pandas and MATLAB leave arrays: no image is whole until the end
            file.seek(0)
            whole = npy.read_array(file, allow_pickle=False)
            yield from (whole[start : start + length] for start in range(0, len(whole), length))
            return
        for start in range(0, shape[0], length):
            count = min(length, shape[0] - start)
            yield np.frombuffer(file.read(count * image_bytes), dtype).reshape(count, *shape[1:])


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    is_first_version = npy.read_magic(file) == (1, 0)
    return (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield archive
        except InputError:
            raise
        except DAMAGED_NPZ as error:
            refuse_other_format(path)
            raise bad_data(path, f"it is not a whole .npz archive ({error})") from error
