"""Claim 3: capsules need less data."""

from dataclasses import dataclass

from capsule_core.experiments import models
from capsule_core.experiments.contenders import KINDS, Kind
from capsule_core.experiments.models import Seeds
from capsule_core.experiments.run_cache import RunCache


@dataclass(frozen=True)
class DataSize:
    test_images: int
    sizes: tuple[int, ...]
    accuracy: dict[Kind, tuple[Seeds, ...]]  # at each size


def measure(cache: RunCache) -> DataSize:
    """A seed chooses the images too, and gives all three networks the same ones."""
    sizes = cache.plan.singles.sizes
    accuracy = {
        kind: tuple(models.accuracies(cache, kind, models.trained(cache, kind, n)) for n in sizes)
        for kind in KINDS
    }
    counts = tuple(min(images, len(cache.training)) for images, _ in sizes)
    return DataSize(len(cache.test), counts, accuracy)
