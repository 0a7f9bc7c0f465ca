"""Images with their classes."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor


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

    @property
    def images(self) -> Tensor:
        """The pixels as the network takes them: float32 in [0, 1]."""
        return self.pixels / 255

    def fingerprint(self) -> str:
        """A short name for exactly these images and labels, in this order."""
        digest = hashlib.sha256(self.pixels.contiguous().numpy().data)
        digest.update(self.labels.contiguous().numpy().data)
        return digest.hexdigest()[:12]


def turns(groups: Tensor) -> Tensor:
    """For each item, how many of its group come before it."""
    ordered, order = groups.sort(stable=True)
    turns = torch.empty_like(order)
    turns[order] = torch.arange(len(groups)) - torch.searchsorted(ordered, ordered)
    return turns
