"""Claim 7: does routing do much?"""

from dataclasses import dataclass
from typing import Literal

from capsule_core.experiments import models
from capsule_core.experiments.examples import singles
from capsule_core.experiments.job import Job, largest_couplings
from capsule_core.experiments.models import Seeds
from capsule_core.experiments.run_cache import RunCache

Variant = Literal["usual_rate", "capsnet", "no_routing"]
VARIANTS: tuple[Variant, ...] = ("usual_rate", "capsnet", "no_routing")


@dataclass(frozen=True)
class Effect:
    w_rate: float
    accuracy: Seeds
    largest_coupling: Seeds  # the median image's, in the last iteration


@dataclass(frozen=True)
class RoutingEffect:
    test_images: int
    coupling_images: int
    variants: dict[Variant, Effect]


def jobs(cache: RunCache, variant: Variant) -> list[Job]:
    return models.usual_jobs(cache) if variant == "usual_rate" else models.jobs(cache, variant)


def measure(cache: RunCache) -> RoutingEffect:
    images = singles(cache.curve_images(), cache.plan.singles.config.image_size).images
    variants = {}
    for variant in VARIANTS:
        seeds = jobs(cache, variant)
        networks = [cache.trained(job) for job in seeds]
        couplings = [largest_couplings(network, images).median() for network in networks]
        variants[variant] = Effect(
            w_rate=seeds[0].recipe.w_rate,
            accuracy=models.accuracies(cache, variant, networks),
            largest_coupling=tuple(map(float, couplings)),
        )
    return RoutingEffect(len(cache.test), len(images), variants)
