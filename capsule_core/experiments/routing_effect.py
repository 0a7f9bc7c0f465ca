"""Claim 7: does routing do much?"""

from dataclasses import dataclass
from typing import Literal

from capsule_core.experiments import models
from capsule_core.experiments.examples import singles
from capsule_core.experiments.fitting import Job, largest_couplings
from capsule_core.experiments.models import Seeds
from capsule_core.experiments.workshop import Workshop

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


def jobs(shop: Workshop, variant: Variant) -> list[Job]:
    return models.usual_jobs(shop) if variant == "usual_rate" else models.jobs(shop, variant)


def measure(shop: Workshop) -> RoutingEffect:
    images = singles(shop.curve_images(), shop.plan.singles.config.image_size).images
    variants = {}
    for variant in VARIANTS:
        seeds = jobs(shop, variant)
        networks = [shop.trained(job) for job in seeds]
        couplings = [largest_couplings(network, images).median() for network in networks]
        variants[variant] = Effect(
            w_rate=seeds[0].recipe.w_rate,
            accuracy=models.accuracies(shop, variant, networks),
            largest_coupling=tuple(map(float, couplings)),
        )
    return RoutingEffect(len(shop.test), len(images), variants)
