"""Images with their classes."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.errors import InputError

MOST_PIXELS = 4_000_000_000  # of one split in memory, at a byte each


@dataclass(frozen=True)
class Labelled:
    pixels: Tensor  # (N, 1, H, W) uint8
    labels: Tensor  # (N,) int64

    @classmethod
    def joined(cls, parts: Iterable["Labelled"]) -> "Labelled":
        pixels, labels = zip(*((part.pixels, part.labels) for part in parts), strict=True)
        return cls(torch.cat(pixels), torch.cat(labels))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: slice | Tensor) -> "Labelled":
        return Labelled(self.pixels[index], self.labels[index])

    def parts(self, length: int = 1024) -> list["Labelled"]:
        return [self[start : start + length] for start in range(0, len(self), length)]

    @property
    def images(self) -> Tensor:
        """The pixels as the network takes them: float32 in [0, 1]."""
        return self.pixels / 255

    def fingerprint(self) -> str:
        """A short name for exactly these images and labels, in this order."""
        return self.digest().hexdigest()[:12]

    def digest(self) -> "hashlib._Hash":
        digest = hashlib.sha256(self.pixels.contiguous().numpy().data)
        digest.update(self.labels.contiguous().numpy().data)
        return digest


def empty_pixels(count: int, size: int) -> Tensor:
    """Room for a whole split, so that reading it makes no second copy and cannot fail late."""
    if (needed := count * size**2) > MOST_PIXELS:
        raise InputError(
            "data_too_large",
            f"{count:,} images of {size}×{size} pixels need {needed / 1e9:.1f} GB of memory, and "
            f"the limit is {MOST_PIXELS / 1e9:.0f} GB. Use fewer, or a smaller --image-size.",
        )
    return torch.empty(count, 1, size, size, dtype=torch.uint8)


def turns(groups: Tensor) -> Tensor:
    """For each item, how many of its group come before it."""
    ordered, order = groups.sort(stable=True)
    turns = torch.empty_like(order)
    turns[order] = torch.arange(len(groups)) - torch.searchsorted(ordered, ordered)
    return turns
