"""The three single-digit networks: choosing each one's learning rate, and training every seed."""

from dataclasses import dataclass, replace

from torch import Tensor

from capsule_core.experiments.cnn import encoder_size
from capsule_core.experiments.contenders import KINDS, Kind, Network, lengths
from capsule_core.experiments.examples import found, singles
from capsule_core.experiments.fitting import Job
from capsule_core.experiments.workshop import Workshop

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


def measure(shop: Workshop) -> Models:
    models = {}
    for kind in KINDS:
        networks = trained(shop, kind)
        models[kind] = Model(
            parameters=encoder_size(networks[0]),
            search=search(shop, kind),
            rate=best_rate(shop, kind),
            accuracy=accuracies(shop, kind, networks),
        )
    return Models(len(shop.test), models)


def search(shop: Workshop, kind: Kind) -> tuple[float, ...]:
    plan = shop.plan.singles
    size = (plan.sizes[-1][0], plan.search_steps)
    tried = [shop.single_job(kind, plan.seeds[0], size, rate) for rate in plan.rates]
    return tuple(1 - shop.history(job)[-1].error_rate for job in tried)


def best_rate(shop: Workshop, kind: Kind) -> float:
    scores = search(shop, kind)
    return shop.plan.singles.rates[scores.index(max(scores))]


def jobs(shop: Workshop, kind: Kind, size: tuple[int, int] | None = None) -> list[Job]:
    """One for each seed; by default on the most data."""
    plan, rate = shop.plan.singles, best_rate(shop, kind)
    return [shop.single_job(kind, seed, size or plan.sizes[-1], rate) for seed in plan.seeds]


def usual_jobs(shop: Workshop) -> list[Job]:
    """The CapsNet's jobs, with nothing changed but the rate on W."""
    return [
        replace(job, recipe=replace(job.recipe, w_rate=shop.plan.usual_w_rate))
        for job in jobs(shop, "capsnet")
    ]


def trained(shop: Workshop, kind: Kind, size: tuple[int, int] | None = None) -> list[Network]:
    return [shop.trained(job) for job in jobs(shop, kind, size)]


def accuracies(shop: Workshop, title: str, networks: list[Network]) -> Seeds:
    """On all the test images."""
    test = singles(shop.test, shop.plan.singles.config.image_size)
    return tuple(
        accuracy(network, test.images, test.labels)
        for network in shop.each(f"testing {title}", networks)
    )


def accuracy(network: Network, images: Tensor, labels: Tensor) -> float:
    return float(found(lengths(network, images), labels).double().mean())
