"""The experiments by name, and the files that each one leaves."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from capsule_core.checkpoint import load_model
from capsule_core.experiments import (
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
from capsule_core.experiments.fitting import Job
from capsule_core.experiments.pair_survey import make_pair_survey
from capsule_core.experiments.results import Result, write_result
from capsule_core.experiments.workshop import Workshop
from capsule_core.survey import save_survey

EXPERIMENTS: dict[str, Callable[[Workshop], object]] = {
    "models": models.measure,
    "transformations": transformations.measure,
    "scrambling": scrambling.measure,
    "data-size": data_size.measure,
    "overlap": overlap.measure,
    "crowding": crowding.measure,
    "speed": speed.measure,
    "routing": routing_effect.measure,
}


def run_experiment(name: str, shop: Workshop, results: Path, networks: Path) -> list[Path]:
    """Write its result to one folder and the networks that the app needs to the other."""
    findings = EXPERIMENTS[name](shop)
    path = results / f"{name}.json"
    write_result(path, Result(shop.plan, shop.fingerprint, shop.precision, findings))
    written = [path]
    for stem, job in _kept(name, shop).items():
        written.append(path := networks / f"{stem}.safetensors")
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(shop.path(job), path)
    if name == "overlap":
        written.append(_survey(shop, path))
    return written


def _kept(name: str, shop: Workshop) -> dict[str, Job]:
    """Always the first seed, so that no network is picked for its looks."""
    match name:
        case "models":
            return {f"claims/{kind}": models.jobs(shop, kind)[0] for kind in KINDS}
        case "routing":
            return {"claims/usual_rate": models.usual_jobs(shop)[0]}
        case "overlap":
            return {"overlap": shop.shipped_pair_job()}
    return {}


def _survey(shop: Workshop, path: Path) -> Path:
    network, held_out = load_model(path), shop.validation
    validation = pairs(held_out, held_out, network.config.image_size, np.random.default_rng(0))
    tests = overlap.pairs_within(shop, shop.test, "surveying")
    return save_survey(make_pair_survey(network, validation, tests), path)
