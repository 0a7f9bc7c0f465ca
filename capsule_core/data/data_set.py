"""Any folder of labelled images, as IDX files or as pictures, in the form that a network takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.data.files import bad_data
from capsule_core.data.folders import Warn, find_splits, read_class_folders
from capsule_core.data.idx import IdxSplit, Split, find_idx_files
from capsule_core.data.labelled import Labelled
from capsule_core.ink.framing import SIZE, is_framed


@dataclass(frozen=True)
class TrainingSet:
    train: Labelled
    test: Labelled | None
    labels: tuple[str, ...]  # the data's word for each class: an IDX number or a folder's name
    ink: bool


class DataFolder:
    def __init__(self, path: Path, warn: Warn) -> None:
        if not path.is_dir():
            raise bad_data(path, "it is not a folder" if path.exists() else "it does not exist")
        self.path = path
        self._warn = cache(warn)  # a picture may be read twice, and is named once
        idx = find_idx_files(path)
        self._pictures = {} if idx else find_splits(path)
        self.splits: set[Split] = {*idx, *self._pictures}
        # Class folders alone do not say whether they are for training or for testing.
        self.is_unsplit = self._pictures.get("train") == path

    def training_set(self, size: int | None = None, ink: bool | None = None) -> TrainingSet:
        """Everything that training needs. The size and ``ink`` default to what the data shows."""
        if "train" not in self.splits:
            raise bad_data(self.path, "it holds test data only")
        parts, labels = self._read("train", size, bool(ink))
        train = Labelled.joined(parts)
        if len(labels) < 2:
            raise bad_data(self.path, f"its only class is {labels[0]!r}, and training needs two")
        size = train.pixels.shape[-1]
        if ink is None:
            ink = is_framed_ink(train)
            if ink and self._pictures:  # read as every later picture will be
                parts, labels = self._read("train", size, ink)
                train = Labelled.joined(parts)
        test = self.read("t10k", size, ink, labels) if "t10k" in self.splits else None
        return TrainingSet(train, test, labels, ink)

    def read(self, split: Split, size: int, ink: bool, labels: Sequence[str]) -> Labelled:
        return Labelled.joined(self.parts(split, size, ink, labels))

    def parts(
        self, split: Split, size: int, ink: bool, labels: Sequence[str]
    ) -> Iterator[Labelled]:
        """One split for a given model, whose class j this data calls ``labels[j]``."""
        parts, found = self._read(split, size, ink)
        if unknown := [label for label in found if label not in labels]:
            raise bad_data(
                self.path,
                f"it has a class {unknown[0]!r} that is not among the training classes "
                f"({', '.join(labels)})",
            )
        classes = torch.tensor([labels.index(name) for name in found])
        return (Labelled(part.pixels, classes[part.labels]) for part in parts)

    def _read(
        self, split: Split, size: int | None, ink: bool
    ) -> tuple[Iterable[Labelled], tuple[str, ...]]:
        """The images, and the data's word for each label that they carry."""
        if self._pictures:
            data, names = read_class_folders(self._pictures[split], size or SIZE, ink, self._warn)
            return [data], names
        files = IdxSplit(self.path, split)
        numbers = torch.unique(files.labels)
        parts = (
            Labelled(_fitted(part.pixels, size), torch.searchsorted(numbers, part.labels))
            for part in files.parts()
        )
        return parts, tuple(map(str, numbers.tolist()))


def _fitted(pixels: Tensor, size: int | None) -> Tensor:
    """Pad with black to a square, then resize."""
    height, width = pixels.shape[-2:]
    side = max(height, width)
    left, top = (side - width) // 2, (side - height) // 2
    pixels = functional.pad(pixels, (left, side - width - left, top, side - height - top))
    if size in (None, side):
        return pixels
    return functional.interpolate(pixels, size, mode="bilinear", antialias=True)


def is_framed_ink(data: Labelled) -> bool:
    """Whether most images are framed as MNIST's are: on black, in its box, centred by mass."""
    images = data[:: max(len(data) // 500, 1)].images[:, 0]
    return fmean(map(is_framed, images.numpy())) > 0.75
