"""Claim 7: does routing do much?"""

from dataclasses import dataclass
from typing import Literal

from capsule_core.experiments import models
from capsule_core.experiments.arms import Arm, Seeds, at_usual_rate, on_singles
from capsule_core.experiments.examples import singles
from capsule_core.experiments.job import largest_couplings
from capsule_core.experiments.run_cache import RunCache
from capsule_core.experiments.tuning import Tuning

Variant = Literal["usual_rate", "capsnet", "no_routing"]
VARIANTS: tuple[Variant, ...] = ("usual_rate", "capsnet", "no_routing")


@dataclass(frozen=True)
class Effect:
    tuning: Tuning
    w_rate: float
    accuracy: Seeds
    largest_coupling: Seeds  # the median image's, in the last iteration


@dataclass(frozen=True)
class RoutingEffect:
    test_images: int
    coupling_images: int
    variants: dict[Variant, Effect]
    usual_rate_off: Effect  # routing off at the usual rate, which is the rival of "usual_rate"


def measure(cache: RunCache) -> RoutingEffect:
    images = singles(cache.curve_images(), cache.plan.singles.config.image_size).images

    def effect(title: str, arm: Arm) -> Effect:
        networks = arm.networks()
        couplings = [largest_couplings(network, images).median() for network in networks]
        return Effect(
            tuning=arm.tuning(),
            w_rate=arm.jobs()[0].recipe.w_rate,
            accuracy=models.accuracies(cache, title, networks),
            largest_coupling=tuple(map(float, couplings)),
        )

    variants = {
        name: effect(
            name, at_usual_rate(cache) if name == "usual_rate" else on_singles(cache, name)
        )
        for name in VARIANTS
    }
    off = effect("usual_rate_off", at_usual_rate(cache, "no_routing"))
    return RoutingEffect(len(cache.test), len(images), variants, off)
