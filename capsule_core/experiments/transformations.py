"""Claim 1: capsules are robust to changes of pose that they never saw in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from torch import Tensor

from capsule_core.analysis.transforms import warp
from capsule_core.data.labelled import Labelled
from capsule_core.experiments import models
from capsule_core.experiments.arms import Seeds, on_singles
from capsule_core.experiments.contenders import WITH_PARTS, Kind, Reader
from capsule_core.experiments.examples import placed, singles
from capsule_core.experiments.run_cache import RunCache

Change = Literal["rotation", "shift", "scale", "shear"]

UNCHANGED: dict[Change, float] = {"rotation": 0, "shift": 0, "scale": 1, "shear": 0}
AMOUNTS: dict[Change, tuple[float, ...]] = {
    "rotation": (-60, -45, -30, -15, 0, 15, 30, 45, 60),  # degrees, anticlockwise
    "shift": (-6, -4, -2, -1, 0, 1, 2, 4, 6),  # pixels, to the right
    "scale": (0.5, 0.6, 0.7, 0.85, 1, 1.1, 1.2, 1.3, 1.4),
    "shear": (-0.6, -0.45, -0.3, -0.15, 0, 0.15, 0.3, 0.45, 0.6),  # the top leans right
}
_FAINT = 0.1  # interpolation leaves a halo, which is not ink


@dataclass(frozen=True)
class Curve:
    amounts: tuple[float, ...]
    accuracy: dict[Kind, tuple[Seeds, ...]]  # at each amount
    cut_off: int  # how many of the changed images lost ink over the canvas's edge


@dataclass(frozen=True)
class Transformations:
    test_images: int
    curves: dict[Change, Curve]

    def changed_accuracy(self, change: Change, kind: Kind) -> Seeds:
        """Each seed's mean over the amounts that do change the image."""
        curve = self.curves[change]
        points = zip(curve.amounts, curve.accuracy[kind], strict=True)
        changed = [seeds for amount, seeds in points if amount != UNCHANGED[change]]
        return tuple(sum(seed) / len(seed) for seed in zip(*changed, strict=True))


def warp_and_check(images: Tensor, **changes: float) -> tuple[Tensor, Tensor]:
    """The warped images, and for each whether ink left the canvas."""
    size = images.shape[-1]
    border = size // 4
    wide = warp(placed(images, size + 2 * border), **changes)
    kept = wide[..., border:-border, border:-border]
    inked = [(each > _FAINT).sum(dim=(1, 2, 3)) for each in (wide, kept)]
    return kept, inked[0] > inked[1]


def measure(cache: RunCache) -> Transformations:
    networks = {kind: on_singles(cache, kind).networks() for kind in WITH_PARTS}
    return tested(cache, networks, cache.curve_images())


def tested(
    cache: RunCache, networks: Mapping[Kind, Sequence[Reader]], digits: Labelled
) -> Transformations:
    test = singles(digits, cache.plan.singles.config.image_size)
    curves = {}
    for change, amounts in AMOUNTS.items():
        accuracy: dict[Kind, tuple[Seeds, ...]] = dict.fromkeys(networks, ())
        cut_off = 0
        for amount in cache.each(f"testing {change}", amounts):
            images, lost = warp_and_check(test.images, **{str(change): amount})
            cut_off += int(lost.sum())
            for kind, seeds in networks.items():
                scores = [models.accuracy(each, images, test.labels) for each in seeds]
                accuracy[kind] += (tuple(scores),)
        curves[change] = Curve(amounts, accuracy, cut_off)
    return Transformations(len(test.labels), curves)
