"""A folder of training runs that the experiments share. No network is trained twice."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from capsule_core.data.holdout import hold_out
from capsule_core.data.labelled import Labelled
from capsule_core.experiments.contenders import (
    Kind,
    Network,
    load_network,
    read_history,
    save_network,
)
from capsule_core.experiments.examples import Examples, pairs, singles
from capsule_core.experiments.fitting import Fitting, FurtherJob, Job, subset
from capsule_core.experiments.plan import Plan
from capsule_core.files import remove_partial_copies
from capsule_core.training.devices import precision
from capsule_core.training.notes import Notes, Validation
from capsule_core.training.recipe import Recipe

# Told what is being done, how much of it is finished, and how much there is.
Progress = Callable[[str, int, int], None]

Item = TypeVar("Item")

_SAVE_EVERY = 100  # steps: the most that an interruption can lose


class Workshop:
    def __init__(
        self, folder: Path, train: Labelled, test: Labelled, plan: Plan, progress: Progress
    ) -> None:
        self.folder, self.plan, self.progress = folder, plan, progress
        self.test = test[: plan.test_images]
        self.fingerprint = train.fingerprint()
        self.training, self.validation = hold_out(train, Recipe.validation_share)
        self.precision = str(precision()).removeprefix("torch.")

    def path(self, job: Job) -> Path:
        """The name holds a hash of the settings and the data, so a changed run starts afresh."""
        settings = json.dumps([asdict(job), self.fingerprint, self.precision], sort_keys=True)
        digest = hashlib.sha256(settings.encode()).hexdigest()[:12]
        return self.folder / "networks" / f"{job.kind}-{digest}.safetensors"

    def trained(self, job: Job) -> Network:
        """The network after its last step, read from its file: what is measured is what ships."""
        if not self.path(job).is_file():
            self._train(job)
        return load_network(job.kind, self.path(job))

    def history(self, job: Job) -> tuple[Validation, ...]:
        if not self.path(job).is_file():
            self._train(job)
        return read_history(job.kind, self.path(job))

    def curve_images(self) -> Labelled:
        """The test images for curves, where each point costs a pass through every network."""
        return subset(self.test, self.plan.singles.curve_images, seed=0)

    def each(self, title: str, items: Sequence[Item]) -> Iterator[Item]:
        """Go through slow work, and report the progress."""
        for done, item in enumerate(items):
            self.progress(title, done, len(items))
            yield item
        self.progress(title, len(items), len(items))

    def _train(self, job: Job) -> None:
        fitting, recipe = Fitting(job, self.training), job.recipe
        state = self.path(job).with_suffix(".state")
        remove_partial_copies(state)
        if state.is_file():
            fitting.resume(state)
        elif isinstance(job, FurtherJob):
            fitting.network.load_state_dict(self.trained(job.start).state_dict())
        data = "pairs" if job.overlapping else f"{job.images:,} images"
        title = f"{job.kind}, {data}, rate {recipe.conv_rate:g}, seed {recipe.seed}"
        while fitting.step < recipe.steps:
            fitting.take_step()
            if fitting.step % recipe.validate_every == 0 or fitting.step == recipe.steps:
                fitting.validate(self.validation_examples(job))
            if fitting.step % _SAVE_EVERY == 0:
                fitting.save(state)
            self.progress(title, fitting.step, recipe.steps)
        history = tuple(fitting.history)
        if isinstance(job, FurtherJob):  # the file tells of both cycles, as one run
            before = job.start.recipe.steps
            later = (replace(entry, step=before + entry.step) for entry in history)
            history = (*self.history(job.start), *later)
            recipe = replace(job.start.recipe, steps=before + recipe.steps)
        digits = 2 if job.overlapping else 1
        notes = Notes(recipe, history, job.config.class_names, self.fingerprint, digits)
        save_network(fitting.network, self.path(job), **asdict(notes))
        state.unlink(missing_ok=True)

    def validation_examples(self, job: Job) -> Examples:
        chosen, size = self.validation[: self.plan.validation_images], job.config.image_size
        if job.overlapping:
            return pairs(chosen, self.validation, size, np.random.default_rng(0))
        return singles(chosen, size)

    def single_job(self, kind: Kind, seed: int, size: tuple[int, int], rate: float) -> Job:
        plan, (images, steps) = self.plan, size
        recipe = self._recipe(steps, seed, rate, rate * plan.w_factor, steps)
        images = min(images, len(self.training))
        return Job(kind, plan.singles.config, plan.singles.cnn_channels, recipe, images)

    def pair_job(self, kind: Kind) -> Job:
        plan = self.plan.pairs
        recipe = self._recipe(plan.steps, plan.seed, plan.rate, plan.w_rate, plan.validate_every)
        images = len(self.training)
        return Job(kind, plan.config, plan.cnn_channels, recipe, images, True, plan.muon)

    def shipped_pair_job(self) -> FurtherJob:
        start, plan = self.pair_job("capsnet"), self.plan.pairs
        recipe = replace(
            start.recipe,
            steps=plan.further_steps,
            seed=plan.seed + 1,  # for pairs that it has not seen
            conv_rate=plan.rate * plan.further_rates,
            w_rate=plan.w_rate * plan.further_rates,
            decoder_rate=self.plan.decoder_rate * plan.further_rates,
        )
        return FurtherJob(**vars(replace(start, recipe=recipe)), start=start)

    def _recipe(self, steps: int, seed: int, rate: float, w_rate: float, every: int) -> Recipe:
        return Recipe(
            steps=steps,
            batch_size=self.plan.batch_size,
            seed=seed,
            conv_rate=rate,
            w_rate=w_rate,
            decoder_rate=self.plan.decoder_rate,
            alpha=self.plan.alpha,
            pen_share=0,
            validate_every=every,
        )
