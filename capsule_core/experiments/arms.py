"""An arm of an experiment: one kind of network on one task, tuned, and trained from every seed."""

from dataclasses import dataclass, replace

from capsule_core.experiments.contenders import Kind, Network
from capsule_core.experiments.job import FurtherJob, Job
from capsule_core.experiments.run_cache import RunCache
from capsule_core.experiments.tuning import Tuning, tune
from capsule_core.model.recipe import Recipe

Seeds = tuple[float, ...]  # one figure for each seed, in the plan's order


@dataclass(frozen=True)
class Arm:
    cache: RunCache
    short: Job  # as long as a run of the rate search
    doublings: int
    w_rate: float | None = None  # if it is not to follow the convolutions' rate

    def job(self, rate: float, steps: int, seed: int) -> Job:
        w_rate = self.w_rate or rate * self.cache.plan.w_factor
        changes = {"steps": steps, "validate_every": steps, "seed": seed}
        recipe = replace(self.short.recipe, conv_rate=rate, w_rate=w_rate, **changes)
        return replace(self.short, recipe=recipe)

    def tuning(self) -> Tuning:
        plan = self.cache.plan

        def score(rate: float, steps: int) -> float:
            return 1 - self.cache.history(self.job(rate, steps, plan.seeds[0]))[-1].error_rate

        return tune(score, self.short.recipe.steps, self.doublings, plan.tuning)

    def jobs(self) -> list[Job]:
        chosen, plan = self.tuning().chosen, self.cache.plan
        seeds = plan.any_angle.seeds if self.short.kind == "turned_cnn" else plan.seeds
        return [self.job(chosen.rate, chosen.steps, seed) for seed in seeds]

    def networks(self) -> list[Network]:
        return [self.cache.trained(job) for job in self.jobs()]


def on_singles(cache: RunCache, kind: Kind, size: tuple[int, int] | None = None) -> Arm:
    """By default on the most data."""
    plan = cache.plan.singles
    images, steps = size or plan.sizes[-1]
    config = plan.parts_config if kind == "parts" else plan.config
    recipe = _recipe(cache, steps)
    job = Job(kind, config, plan.cnn_channels, recipe, min(images, len(cache.training)))
    return Arm(cache, job, plan.doublings)


def at_usual_rate(cache: RunCache, kind: Kind = "capsnet") -> Arm:
    """With W at the paper's rate. The rate of its convolutions is tuned afresh."""
    return replace(on_singles(cache, kind), w_rate=cache.plan.usual_w_rate)


def on_pairs(cache: RunCache, kind: Kind) -> Arm:
    plan = cache.plan.pairs
    recipe = _recipe(cache, plan.search_steps)
    job = Job(kind, plan.config, plan.cnn_channels, recipe, len(cache.training), True, muon=True)
    return Arm(cache, job, plan.doublings)


def overlap_model_job(cache: RunCache) -> FurtherJob:
    plan = cache.plan.overlap_model
    first = replace(
        _recipe(cache, plan.steps),
        conv_rate=plan.rate,
        w_rate=plan.w_rate,
        validate_every=plan.validate_every,
    )
    second = replace(
        first,
        steps=plan.further_steps,
        seed=first.seed + 1,  # for pairs that it has not seen
        conv_rate=first.conv_rate * plan.further_rates,
        w_rate=first.w_rate * plan.further_rates,
        decoder_rate=first.decoder_rate * plan.further_rates,
    )
    start = replace(on_pairs(cache, "capsnet").short, config=plan.config, recipe=first)
    return FurtherJob(**vars(replace(start, recipe=second)), start=start)


def _recipe(cache: RunCache, steps: int) -> Recipe:
    plan = cache.plan
    return Recipe(
        steps=steps,
        batch_size=plan.batch_size,
        decoder_rate=plan.decoder_rate,
        alpha=plan.alpha,
        pen_share=0,
    )
