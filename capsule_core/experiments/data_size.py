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


def measure(cache: RunCache) -> DataSize:
    """A seed chooses the images too, and gives all three networks the same ones."""
    sizes = cache.plan.singles.sizes
    arms = {kind: [on_singles(cache, kind, size) for size in sizes] for kind in KINDS}
    accuracy = {
        kind: tuple(models.accuracies(cache, kind, arm.networks()) for arm in arms[kind])
        for kind in KINDS
    }
    tunings = {kind: tuple(arm.tuning() for arm in arms[kind]) for kind in KINDS}
    counts = tuple(min(images, len(cache.training)) for images, _ in sizes)
    return DataSize(len(cache.test), counts, accuracy, tunings)
