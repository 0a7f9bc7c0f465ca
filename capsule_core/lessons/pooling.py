"""A one-layer convolutional network with a filter for each part of a face, and a global maximum."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.lessons.matrices import Placement, apply
from capsule_core.lessons.shapes import PARTS

REACH = 24  # the picture runs from -24 to 24 on both axes, with one pixel for each unit
THRESHOLD = 0.8  # every pooled detector must reach this for "face"
_FILTER_REACH = 10


def picture(parts: Mapping[str, Placement], reach: int = REACH) -> Tensor:
    """The parts drawn with a soft pen. The top row comes first."""
    steps = torch.arange(-reach, reach + 1.0)
    pixels = torch.stack(torch.meshgrid(steps, -steps, indexing="xy"), dim=-1)[:, :, None]
    lines = [apply(at.matrix, line) for name, at in parts.items() for line in PARTS[name]]
    starts = torch.cat([line[:-1] for line in lines])
    spans = torch.cat([line.diff(dim=0) for line in lines])
    along = ((pixels - starts) * spans).sum(dim=-1) / spans.square().sum(dim=-1)
    nearest = starts + along.clamp(0, 1)[..., None] * spans
    return (1 - (pixels - nearest).square().sum(dim=-1).amin(dim=-1) / 1.5).relu()


@cache
def _filters() -> Tensor:
    """Each part upright, less its mean so that plain ink earns nothing. A perfect match gives 1."""
    upright = torch.stack([picture({name: Placement(0, 0)}, _FILTER_REACH) for name in PARTS])
    near = functional.max_pool2d((upright > 0).float(), 3, stride=1, padding=1)
    centred = near * (upright - (upright.sum((1, 2)) / near.sum((1, 2)))[:, None, None])
    return (centred / (centred * upright).sum((1, 2), keepdim=True))[:, None]


@dataclass(frozen=True)
class Detection:
    maps: Tensor  # (parts, H, W), each filter's response everywhere
    pooled: Tensor  # (parts,)
    peaks: Tensor  # (parts, 2), the x and y that pooling throws away

    @property
    def score(self) -> float:
        """A face needs all of its parts."""
        return float(self.pooled.min())


def detect(parts: Mapping[str, Placement]) -> Detection:
    maps = functional.conv2d(picture(parts)[None], _filters(), padding=_FILTER_REACH).relu()
    pooled, where = maps.flatten(1).max(dim=1)
    rows, columns = torch.unravel_index(where, maps.shape[1:])
    return Detection(maps, pooled, torch.stack([columns - REACH, REACH - rows], dim=1))
