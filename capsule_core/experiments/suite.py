"""The experiments by name, and the files that each one leaves."""

import shutil
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np

from capsule_core.experiments import (
    agreement,
    any_angle,
    arms,
    crowding,
    data_size,
    models,
    overlap,
    routing_effect,
    scrambling,
    shipped,
    speed,
    transformations,
    turning,
)
from capsule_core.experiments.contenders import WITH_PARTS, Kind
from capsule_core.experiments.examples import pairs
from capsule_core.experiments.job import Job
from capsule_core.experiments.pair_survey import make_pair_survey
from capsule_core.experiments.results import Result, write_result
from capsule_core.experiments.run_cache import RunCache
from capsule_core.formats.checkpoint import find_model, load_model
from capsule_core.formats.survey import save_survey, survey_path
from capsule_core.model.network import CapsNet

EXPERIMENTS: dict[str, Callable[[RunCache], object]] = {
    "models": models.measure,
    "transformations": transformations.measure,
    "scrambling": scrambling.measure,
    "data-size": data_size.measure,
    "overlap": overlap.measure,
    "crowding": crowding.measure,
    "speed": speed.measure,
    "routing": routing_effect.measure,
    "turned-cnn": any_angle.measure_turned_cnn,
    "poses": any_angle.measure_poses,
    "turning": turning.measure,
}
# This one measures the shipped network of parts. It trains nothing, and so has no plan.
AGREEMENT = "agreement"
NAMES = (*EXPERIMENTS, AGREEMENT)
# This makes the shipped model `overlap`, which two of the experiments measure. `all` leaves it be.
OVERLAP_MODEL = "overlap-model"

_TRIED_SIZES = 2  # the smallest amounts of data, whose networks the Claims page lets a user try
_RIVALS: tuple[Kind, ...] = ("capsnet", "cnn")


def run_agreement(cache: RunCache, path: Path) -> list[Path]:
    digits = cache.validation[: cache.plan.test_images]  # all, except in a quick plan
    agreement.write_agreement(path, agreement.measure(load_model("parts"), digits))
    return [path]


def run_experiment(name: str, cache: RunCache, results: Path, networks: Path) -> list[Path]:
    """Write its result to one folder and the networks that the app needs to the other."""
    findings = EXPERIMENTS[name](cache)
    path = results / f"{name}.json"
    write_result(path, Result(cache.plan, cache.fingerprint, cache.precision, findings))
    kept = _kept(name, cache).items()
    written = [path, *(_copy(cache.path(job), networks / "claims", stem) for stem, job in kept)]
    if name == "overlap" and networks != shipped.networks_folder():  # the model that was measured
        model = find_model("overlap")
        written.append(copy := _copy(model, networks, "overlap"))
        written.append(Path(shutil.copyfile(survey_path(model), survey_path(copy))))
    return written


def run_overlap_model(cache: RunCache, networks: Path) -> list[Path]:
    job, held_out = arms.overlap_model_job(cache), cache.validation
    network, path = cache.trained(job), _copy(cache.path(job), networks, "overlap")
    assert isinstance(network, CapsNet)
    validation = pairs(held_out, held_out, job.config.image_size, np.random.default_rng(0))
    tests = overlap.pairs_within(cache, cache.test, "surveying")
    return [path, save_survey(make_pair_survey(network, validation, tests), path)]


def _kept(name: str, cache: RunCache) -> dict[str, Job]:
    """Always the first seed, so that no network is picked for its looks."""
    kept: dict[str, arms.Arm] = {}
    if name == "models":
        kept = {kind: arms.on_singles(cache, kind) for kind in WITH_PARTS}
    elif name == "routing":
        kept = {"usual_rate": arms.at_usual_rate(cache)}
    elif name == "turned-cnn":
        kept = {"turned_cnn": arms.on_singles(cache, "turned_cnn")}
    elif name == "data-size":
        for kind, size in product(_RIVALS, cache.plan.singles.sizes[:_TRIED_SIZES]):
            kept[f"{kind}-{size[0]}"] = arms.on_singles(cache, kind, size)
    return {stem: arm.jobs()[0] for stem, arm in kept.items()}


def _copy(network: Path, folder: Path, stem: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copyfile(network, folder / f"{stem}.safetensors"))
