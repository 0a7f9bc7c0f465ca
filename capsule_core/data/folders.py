"""A data set that is one folder of pictures for each class."""

import os
import re
import unicodedata
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from tqdm import tqdm

from capsule_core.data.files import Split, Warn, bad_data, colour_note
from capsule_core.data.labelled import Labelled, empty_pixels
from capsule_core.errors import InputError
from capsule_core.files import is_litter
from capsule_core.ink.pictures import find_pictures, picture_steps

# Validation data is always cut from the training split, so a val folder is free to test on.
_SPLIT_FOLDERS: dict[Split, tuple[str, ...]] = {
    "train": ("train", "training"),
    "t10k": ("test", "testing", "val", "valid", "validation"),
}


def find_splits(folder: Path) -> dict[Split, Path]:
    """The folders that hold the class folders: ``train`` and ``test``, or else this one."""
    inside = {path.name.lower(): path for path in subfolders(folder)}
    found: dict[Split, Path] = {}
    for split, names in _SPLIT_FOLDERS.items():
        for name in names:
            # Pictures straight inside "train" are of trains.
            if name in inside and subfolders(inside[name]):
                found.setdefault(split, inside[name])
    return found or {"train": folder}


def class_folders(folder: Path) -> dict[Path, list[Path]]:
    """The folders that hold pictures, each with its pictures."""
    return {child: paths for child in subfolders(folder) if (paths := find_pictures(child))}


def read_class_folders(folder: Path, size: int, ink: bool, warn: Warn) -> Labelled:
    """The pictures, labelled by the order of ``class_folders``.

    A picture that cannot be read is left out, and ``warn`` is told which and why.
    """
    classes = class_folders(folder)
    pixels = empty_pixels(sum(map(len, classes.values())), size)
    labels: list[int] = []
    has_colour = False
    for label, (child, paths) in enumerate(classes.items()):
        for path in tqdm(paths, desc=class_name(child), unit="picture", leave=False, disable=None):
            try:
                original, *_, final = picture_steps(path, size=size, ink=ink)
            except InputError as error:
                warn(f"Left out {path}: {error}")
                continue
            has_colour = has_colour or _has_colour(original.preview)
            pixels[len(labels), 0] = torch.from_numpy(np.array(final.preview))
            labels.append(label)
        if labels[-1:] != [label]:
            raise bad_data(child, "none of its pictures can be read")
    for child in subfolders(folder):
        if child not in classes:
            warn(f"Left out {child}: it holds no pictures.")
    if not classes:
        raise bad_data(folder, "it holds no folder of pictures for any class")
    if has_colour:
        warn(colour_note(folder))
    return Labelled(pixels[: len(labels)], torch.tensor(labels))


def _has_colour(picture: Image.Image) -> bool:
    return bool(np.ptp(np.asarray(picture.convert("RGB")), axis=-1).any())


def subfolders(folder: Path) -> list[Path]:
    """Without the folders that systems leave behind, and with 2 before 10."""

    def order(path: Path) -> tuple[list[str | int], str]:
        pieces = re.split(r"(\d+)", class_name(path).casefold())
        return [int(piece) if piece.isdecimal() else piece for piece in pieces], path.name

    return sorted(
        (path for path in folder.iterdir() if not is_litter(path.name) and path.is_dir()),
        key=order,
    )


def class_name(folder: Path) -> str:
    # macOS spells é as two characters, and a name need not be valid UTF-8 at all.
    return unicodedata.normalize("NFC", os.fsencode(folder.name).decode(errors="replace"))
