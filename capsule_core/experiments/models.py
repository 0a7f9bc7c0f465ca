"""The single-digit networks: how each was tuned, and how accurate its seeds are."""

from dataclasses import dataclass

from torch import Tensor

from capsule_core.experiments.arms import Seeds, on_singles
from capsule_core.experiments.cnn import encoder_size
from capsule_core.experiments.contenders import WITH_PARTS, Kind, Network, Reader, lengths
from capsule_core.experiments.examples import found, singles
from capsule_core.experiments.run_cache import RunCache
from capsule_core.experiments.tuning import Tuning


@dataclass(frozen=True)
class Model:
    parameters: int  # without the decoder
    tuning: Tuning
    accuracy: Seeds


@dataclass(frozen=True)
class Models:
    test_images: int
    models: dict[Kind, Model]


def measure(cache: RunCache) -> Models:
    models = {}
    for kind in WITH_PARTS:
        arm = on_singles(cache, kind)
        networks = arm.networks()
        scores = accuracies(cache, kind, networks)
        models[kind] = Model(encoder_size(networks[0]), arm.tuning(), scores)
    return Models(len(cache.test), models)


def accuracies(cache: RunCache, title: str, networks: list[Network]) -> Seeds:
    """On all the test images."""
    test = singles(cache.test, cache.plan.singles.config.image_size)
    return tuple(
        accuracy(network, test.images, test.labels)
        for network in cache.each(f"testing {title}", networks)
    )


def accuracy(network: Reader, images: Tensor, labels: Tensor) -> float:
    return float(found(lengths(network, images), labels).double().mean())
