"""The three single-digit networks: choosing each one's learning rate, and training every seed."""

from dataclasses import dataclass, replace

from torch import Tensor

from capsule_core.experiments.cnn import encoder_size
from capsule_core.experiments.contenders import KINDS, Kind, Network, lengths
from capsule_core.experiments.examples import found, singles
from capsule_core.experiments.job import Job
from capsule_core.experiments.run_cache import RunCache

Seeds = tuple[float, ...]  # one figure for each seed, in the plan's order


@dataclass(frozen=True)
class Model:
    parameters: int  # without the decoder
    search: tuple[float, ...]  # validation accuracy after a short run at each of the plan's rates
    rate: float
    accuracy: Seeds


@dataclass(frozen=True)
class Models:
    test_images: int
    models: dict[Kind, Model]


def measure(cache: RunCache) -> Models:
    models = {}
    for kind in KINDS:
        networks = trained(cache, kind)
        models[kind] = Model(
            parameters=encoder_size(networks[0]),
            search=search(cache, kind),
            rate=best_rate(cache, kind),
            accuracy=accuracies(cache, kind, networks),
        )
    return Models(len(cache.test), models)


def search(cache: RunCache, kind: Kind) -> tuple[float, ...]:
    plan = cache.plan.singles
    size = (plan.sizes[-1][0], plan.search_steps)
    tried = [cache.single_job(kind, plan.seeds[0], size, rate) for rate in plan.rates]
    return tuple(1 - cache.history(job)[-1].error_rate for job in tried)


def best_rate(cache: RunCache, kind: Kind) -> float:
    scores = search(cache, kind)
    return cache.plan.singles.rates[scores.index(max(scores))]


def jobs(cache: RunCache, kind: Kind, size: tuple[int, int] | None = None) -> list[Job]:
    """One for each seed; by default on the most data."""
    plan, rate = cache.plan.singles, best_rate(cache, kind)
    return [cache.single_job(kind, seed, size or plan.sizes[-1], rate) for seed in plan.seeds]


def usual_jobs(cache: RunCache) -> list[Job]:
    """The CapsNet's jobs, with nothing changed but the rate on W."""
    return [
        replace(job, recipe=replace(job.recipe, w_rate=cache.plan.usual_w_rate))
        for job in jobs(cache, "capsnet")
    ]


def trained(cache: RunCache, kind: Kind, size: tuple[int, int] | None = None) -> list[Network]:
    return [cache.trained(job) for job in jobs(cache, kind, size)]


def accuracies(cache: RunCache, title: str, networks: list[Network]) -> Seeds:
    """On all the test images."""
    test = singles(cache.test, cache.plan.singles.config.image_size)
    return tuple(
        accuracy(network, test.images, test.labels)
        for network in cache.each(f"testing {title}", networks)
    )


def accuracy(network: Network, images: Tensor, labels: Tensor) -> float:
    return float(found(lengths(network, images), labels).double().mean())
