"""Small data sets, written as users have them."""

import gzip
import struct

import numpy as np
import torch
from PIL import Image

from capsule_core.data.labelled import Labelled

IDX_TYPES = {"uint8": 0x08, "int16": 0x0B, "int32": 0x0C, "float32": 0x0D}


def idx_bytes(array):
    header = struct.pack(
        f">HBB{array.ndim}I", 0, IDX_TYPES[array.dtype.name], array.ndim, *array.shape
    )
    return header + array.astype(array.dtype.newbyteorder(">")).tobytes()


def bars(kinds, classes, size=28, seed=0):
    """Noise with one bright bar, whose height in the image gives the class away."""
    pixels = np.random.default_rng(seed).integers(0, 40, (len(kinds), size, size), dtype=np.uint8)
    for image, kind in zip(pixels, kinds, strict=True):
        image[kind * size // classes : (kind + 1) * size // classes] = 255
    return pixels


def labelled_bars(count, classes, size=28):
    kinds = np.arange(count) % classes
    return Labelled(torch.from_numpy(bars(kinds, classes, size))[:, None], torch.from_numpy(kinds))


def write_idx(folder, split, pixels, labels, prefix=""):
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in (("images-idx3", pixels), ("labels-idx1", labels)):
        (folder / f"{prefix}{split}-{name}-ubyte.gz").write_bytes(gzip.compress(idx_bytes(array)))
    return folder


def write_idx_set(folder, numbers, size=28, prefix="", test="t10k"):
    """Twelve training and four test images of each label in ``numbers``."""
    for split, each in (("train", 12), (test, 4)):
        if split:
            kinds = np.arange(each * len(numbers)) % len(numbers)
            pixels = bars(kinds, len(numbers), size, seed=each)
            write_idx(folder, split, pixels, np.array(numbers, np.uint8)[kinds], prefix)
    return folder


def write_class_folders(folder, names, each, seed=0):
    for kind, name in enumerate(names):
        (folder / name).mkdir(parents=True)
        for number, pixels in enumerate(bars([kind] * each, len(names), 40, seed)):
            Image.fromarray(pixels).save(folder / name / f"{number}.png")
    return folder


def unipen(writers):
    """A one and a seven by each writer."""
    lines = ['.LEXICON "1" "7"', ".HIERARCHY DIGIT"]
    for writer in writers:
        for label, points in ((1, ["50 400", "60 100"]), (7, ["0 400", "200 400", "80 100"])):
            lines += [f'.SEGMENT DIGIT 0 ? "{label}"', f".COMMENT {label} {writer} 1"]
            lines += [".PEN_DOWN", *points, f"{70 + writer} 90", ".PEN_UP", ".DT 100", ""]
    return "\n".join(lines)
