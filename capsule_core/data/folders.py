"""A data set that is one folder of pictures for each class."""

import os
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

import torch
from tqdm import tqdm

from capsule_core.data.files import bad_data
from capsule_core.data.idx import Split
from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError
from capsule_core.files import is_litter
from capsule_core.ink.pictures import find_pictures, read_picture

Warn = Callable[[str], object]

# Validation data is always cut from the training split, so a val folder is free to test on.
_SPLIT_FOLDERS: dict[Split, tuple[str, ...]] = {
    "train": ("train", "training"),
    "t10k": ("test", "testing", "val", "valid", "validation"),
}


def find_splits(folder: Path) -> dict[Split, Path]:
    """The folders that hold the class folders: ``train`` and ``test``, or else this one."""
    inside = {path.name.lower(): path for path in _subfolders(folder)}
    found: dict[Split, Path] = {}
    for split, names in _SPLIT_FOLDERS.items():
        for name in names:
            # Pictures straight inside "train" are of trains.
            if name in inside and _subfolders(inside[name]):
                found.setdefault(split, inside[name])
    return found or {"train": folder}


def read_class_folders(
    folder: Path, size: int, ink: bool, warn: Warn
) -> tuple[Labelled, tuple[str, ...]]:
    """The pictures, and the folder name that each label stands for.

    A picture that cannot be read is left out, and ``warn`` is told which and why.
    """
    images: list[torch.Tensor] = []
    labels: list[int] = []
    names: list[str] = []
    for class_folder in _subfolders(folder):
        paths = find_pictures(class_folder)
        if not paths:
            warn(f"Left out {class_folder}: it holds no pictures.")
            continue
        name, before = _class_name(class_folder), len(images)
        for path in tqdm(paths, desc=name, unit="picture", leave=False, disable=None):
            try:
                images.append((read_picture(path, size=size, ink=ink) * 255).round().byte())
            except InputError as error:
                warn(f"Left out {path}: {error}")
        if len(images) == before:
            raise bad_data(class_folder, "none of its pictures can be read")
        labels += [len(names)] * (len(images) - before)
        names.append(name)
    if not names:
        raise bad_data(
            folder,
            "it holds neither IDX files, such as train-images-idx3-ubyte, nor a folder of "
            "pictures for each class",
        )
    return Labelled(torch.stack(images), torch.tensor(labels)), tuple(names)


def _subfolders(folder: Path) -> list[Path]:
    """Without the folders that systems leave behind, and with 2 before 10."""

    def order(path: Path) -> tuple[list[str | int], str]:
        pieces = re.split(r"(\d+)", _class_name(path).casefold())
        return [int(piece) if piece.isdecimal() else piece for piece in pieces], path.name

    return sorted(
        (path for path in folder.iterdir() if not is_litter(path.name) and path.is_dir()),
        key=order,
    )


def _class_name(folder: Path) -> str:
    # macOS spells é as two characters, and a name need not be valid UTF-8 at all.
    return unicodedata.normalize("NFC", os.fsencode(folder.name).decode(errors="replace"))
