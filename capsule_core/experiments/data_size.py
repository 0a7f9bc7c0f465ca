"""Claim 3: capsules need less data."""

from dataclasses import dataclass

from capsule_core.experiments import models
from capsule_core.experiments.arms import Seeds, on_singles
from capsule_core.experiments.contenders import KINDS, Kind
from capsule_core.experiments.run_cache import RunCache
from capsule_core.experiments.tuning import Tuning


@dataclass(frozen=True)
class DataSize:
    test_images: int
    sizes: tuple[int, ...]
    accuracy: dict[Kind, tuple[Seeds, ...]]  # at each size
    tunings: dict[Kind, tuple[Tuning, ...]]


def measure(cache: RunCache, kinds: tuple[Kind, ...] = KINDS) -> DataSize:
    """A seed chooses the images too, and gives every network the same ones."""
    sizes = cache.plan.singles.sizes
    arms = {kind: [on_singles(cache, kind, size) for size in sizes] for kind in kinds}
    accuracy = {
        kind: tuple(models.accuracies(cache, kind, arm.networks()) for arm in arms[kind])
        for kind in kinds
    }
    tunings = {kind: tuple(arm.tuning() for arm in arms[kind]) for kind in kinds}
    return DataSize(len(cache.test), image_counts(cache), accuracy, tunings)


def image_counts(cache: RunCache) -> tuple[int, ...]:
    return tuple(min(images, len(cache.training)) for images, _ in cache.plan.singles.sizes)
