"""Any set of labelled images, in the form that a network takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.data.arrays import StoredImages
from capsule_core.data.emnist import class_characters, is_emnist, mapping_path
from capsule_core.data.files import Split, Warn, bad_data, colour_note
from capsule_core.data.folders import class_folders, class_name, read_class_folders
from capsule_core.data.labelled import Labelled, empty_pixels
from capsule_core.data.sources import find_source
from capsule_core.ink.framing import SIZE, is_framed


@dataclass(frozen=True)
class TrainingSet:
    train: Labelled
    test: Labelled | None
    labels: tuple[str, ...]  # the data's word for each class: a number, letter or folder's name
    ink: bool


class DataFolder:
    def __init__(
        self,
        path: Path,
        warn: Warn,
        emnist: bool | None = None,
        label: str | None = None,
        tell: Warn = lambda _: None,
    ) -> None:
        """``emnist`` says whether to read the files as EMNIST's. By default their names decide.

        ``label`` names a table's column of labels. ``tell`` gets a line on how each file was read.
        """
        self.path = path
        self._warn, self._tell = cache(warn), cache(tell)  # a file may be read twice
        source = find_source(path, self._warn, label)
        self._arrays = {split: cache(opener) for split, opener in source.arrays.items()}
        self._pictures, self._emnist = source.pictures, emnist
        self.splits: set[Split] = {*source.arrays, *source.pictures}
        self.is_unsplit = source.is_unsplit

    def outline(self, size: int | None = None) -> tuple[int, tuple[str, ...]]:
        """The image size and the classes for training, known before any image is in memory."""
        if "train" not in self.splits:
            raise bad_data(self.path, "it holds test data only")
        labels = self.labels("train")
        if len(labels) < 2:
            found = f"its only class is {labels[0]!r}" if labels else "it has no training pictures"
            raise bad_data(self.path, f"{found}, and training needs two classes")
        if self._pictures:
            return size or SIZE, labels
        stored = self._arrays["train"]()
        return size or max(stored.height, stored.width), labels

    def training_set(self, size: int | None = None, ink: bool | None = None) -> TrainingSet:
        """Everything that training needs. The size and ``ink`` default to what the data shows."""
        size, labels = self.outline(size)
        train = self.read("train", size, bool(ink), labels)
        if ink is None:
            ink = is_framed_ink(train)
            if ink and self._pictures:  # read as every later picture will be
                train = self.read("train", size, ink, labels)
        test = self.read("t10k", size, ink, labels) if "t10k" in self.splits else None
        return TrainingSet(train, test, labels, ink)

    def read(self, split: Split, size: int, ink: bool, labels: Sequence[str]) -> Labelled:
        """A whole split in memory. See ``parts``."""
        parts = self.parts(split, size, ink, labels)
        if self._pictures:
            return next(parts)
        count, start = len(self._arrays[split]().labels), 0
        whole = Labelled(empty_pixels(count, size), torch.empty(count, dtype=torch.int64))
        for part in parts:
            place = slice(start, start := start + len(part))
            whole.pixels[place], whole.labels[place] = part.pixels, part.labels
        return whole

    def parts(
        self, split: Split, size: int, ink: bool, labels: Sequence[str]
    ) -> Iterator[Labelled]:
        """One split for a given model, whose class j this data calls ``labels[j]``."""
        found = self.labels(split)
        if unknown := [label for label in found if label not in labels]:
            raise bad_data(
                self.path,
                f"it has a class {unknown[0]!r} that is not among the training classes "
                f"({', '.join(labels)})",
            )
        places = {name: place for place, name in enumerate(labels)}
        classes = torch.tensor([places[name] for name in found])
        parts: Iterable[Labelled]
        if self._pictures:
            parts = [read_class_folders(self._pictures[split], size, ink, self._warn)]
        else:
            parts = self._stored_parts(self._arrays[split](), size)
        return (Labelled(part.pixels, classes[part.labels]) for part in parts)

    def labels(self, split: Split) -> tuple[str, ...]:
        """The data's word for each class that a split has."""
        if self._pictures:
            return tuple(map(class_name, class_folders(self._pictures[split])))
        stored = self._arrays[split]()
        numbers = torch.unique(stored.labels).tolist()
        labels = stored.words or tuple(map(str, numbers))
        mapping = mapping_path(stored.path)
        if self._is_emnist(stored) and not stored.words and mapping.is_file():
            labels = tuple(class_characters(mapping, numbers))
        listed = ", ".join(labels[:12]) + ", …" * (len(labels) > 12)
        self._tell(f"Read {stored.path}: {stored.summary}; {len(labels)} classes ({listed}).")
        return labels

    def _stored_parts(self, stored: StoredImages, size: int) -> Iterator[Labelled]:
        if stored.channels == 3:
            self._warn(colour_note(self.path))
        if transposed := self._is_emnist(stored):
            self._warn(
                "EMNIST stores its images transposed, so they are turned upright. "
                "--no-emnist reads them as they are stored."
            )
        numbers = torch.unique(stored.labels)
        for part in stored.parts(size):
            pixels = part.pixels.mT.contiguous() if transposed else part.pixels
            yield Labelled(_fitted(pixels, size), torch.searchsorted(numbers, part.labels))

    def _is_emnist(self, stored: StoredImages) -> bool:
        return is_emnist(stored.path) if self._emnist is None else self._emnist


def _fitted(pixels: Tensor, size: int) -> Tensor:
    """Pad with black to a square, then resize."""
    height, width = pixels.shape[-2:]
    side = max(height, width)
    left, top = (side - width) // 2, (side - height) // 2
    pixels = functional.pad(pixels, (left, side - width - left, top, side - height - top))
    if size == side:
        return pixels
    return functional.interpolate(pixels, size, mode="bilinear", antialias=True)


def is_framed_ink(data: Labelled) -> bool:
    """Whether most images are framed as MNIST's are: on black, in its box, centred by mass."""
    images = data[:: max(len(data) // 500, 1)].images[:, 0]
    return fmean(map(is_framed, images.numpy())) > 0.75
