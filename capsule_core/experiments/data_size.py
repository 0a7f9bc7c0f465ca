"""Claim 3: capsules need less data."""

from dataclasses import dataclass

from capsule_core.experiments import models
from capsule_core.experiments.contenders import KINDS, Kind
from capsule_core.experiments.models import Seeds
from capsule_core.experiments.workshop import Workshop


@dataclass(frozen=True)
class DataSize:
    test_images: int
    sizes: tuple[int, ...]
    accuracy: dict[Kind, tuple[Seeds, ...]]  # at each size


def measure(shop: Workshop) -> DataSize:
    """A seed chooses the images too, and gives all three networks the same ones."""
    sizes = shop.plan.singles.sizes
    accuracy = {
        kind: tuple(models.accuracies(shop, kind, models.trained(shop, kind, n)) for n in sizes)
        for kind in KINDS
    }
    counts = tuple(min(images, len(shop.training)) for images, _ in sizes)
    return DataSize(len(shop.test), counts, accuracy)
