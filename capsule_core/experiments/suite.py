"""The experiments by name, and the files that each one leaves."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from capsule_core.checkpoint import load_model
from capsule_core.experiments import (
    agreement,
    crowding,
    data_size,
    models,
    overlap,
    routing_effect,
    scrambling,
    speed,
    transformations,
)
from capsule_core.experiments.contenders import KINDS
from capsule_core.experiments.examples import pairs
from capsule_core.experiments.job import Job
from capsule_core.experiments.pair_survey import make_pair_survey
from capsule_core.experiments.results import Result, write_result
from capsule_core.experiments.run_cache import RunCache
from capsule_core.survey import save_survey

EXPERIMENTS: dict[str, Callable[[RunCache], object]] = {
    "models": models.measure,
    "transformations": transformations.measure,
    "scrambling": scrambling.measure,
    "data-size": data_size.measure,
    "overlap": overlap.measure,
    "crowding": crowding.measure,
    "speed": speed.measure,
    "routing": routing_effect.measure,
}
# This one measures the shipped network of parts. It trains nothing, and so has no plan.
AGREEMENT = "agreement"
NAMES = (*EXPERIMENTS, AGREEMENT)


def run_agreement(cache: RunCache, path: Path) -> list[Path]:
    digits = cache.validation[: cache.plan.test_images]  # all, except in a quick plan
    agreement.write_agreement(path, agreement.measure(load_model("parts"), digits))
    return [path]


def run_experiment(name: str, cache: RunCache, results: Path, networks: Path) -> list[Path]:
    """Write its result to one folder and the networks that the app needs to the other."""
    findings = EXPERIMENTS[name](cache)
    path = results / f"{name}.json"
    write_result(path, Result(cache.plan, cache.fingerprint, cache.precision, findings))
    written = [path]
    for stem, job in _kept(name, cache).items():
        written.append(path := networks / f"{stem}.safetensors")
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(cache.path(job), path)
    if name == "overlap":
        written.append(_survey(cache, path))
    return written


def _kept(name: str, cache: RunCache) -> dict[str, Job]:
    """Always the first seed, so that no network is picked for its looks."""
    match name:
        case "models":
            return {f"claims/{kind}": models.jobs(cache, kind)[0] for kind in KINDS}
        case "routing":
            return {"claims/usual_rate": models.usual_jobs(cache)[0]}
        case "overlap":
            return {"overlap": cache.shipped_pair_job()}
    return {}


def _survey(cache: RunCache, path: Path) -> Path:
    network, held_out = load_model(path), cache.validation
    validation = pairs(held_out, held_out, network.config.image_size, np.random.default_rng(0))
    tests = overlap.pairs_within(cache, cache.test, "surveying")
    return save_survey(make_pair_survey(network, validation, tests), path)
