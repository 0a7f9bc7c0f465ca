"""A folder of training runs that the experiments share. No network is trained twice."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from capsule_core.data.holdout import hold_out
from capsule_core.data.labelled import Labelled
from capsule_core.experiments.contenders import (
    Network,
    load_network,
    read_history,
    save_network,
)
from capsule_core.experiments.examples import Examples
from capsule_core.experiments.job import FurtherJob, Job, JobRun, subset
from capsule_core.experiments.plan import Plan
from capsule_core.files import remove_partial_copies
from capsule_core.formats.training_notes import Notes, Validation
from capsule_core.model.recipe import Recipe
from capsule_core.training.devices import precision

# Told what is being done, how much of it is finished, and how much there is.
Progress = Callable[[str, int, int], None]

Item = TypeVar("Item")

_PRECISIONS = ("bfloat16", "float32")
# Settings that are newer than the cache. At these values they change nothing, so they stay out of a
# network's name, and a network that was trained before they existed is still found.
_NEWER_SETTINGS = {
    "rule": "dynamic",
    "encoder": "paper",
    "part_channels": 192,
    "augmentation": 1.0,
    "voter_dropout": 0.0,
    "decoded_votes": 0,
}


class RunCache:
    def __init__(
        self, folder: Path, train: Labelled, test: Labelled, plan: Plan, progress: Progress
    ) -> None:
        self.folder, self.plan, self.progress = folder, plan, progress
        self.test = test[: plan.test_images]
        self.fingerprint = train.fingerprint()
        self.training, self.validation = hold_out(train, Recipe.validation_share)
        self._own_precision = str(precision()).removeprefix("torch.")
        self._precisions_used: set[str] = set()

    @property
    def precision(self) -> str:
        """In which the convolutions were trained, of all the networks asked for so far."""
        return " and ".join(sorted(self._precisions_used)) or self._own_precision

    def path(self, job: Job) -> Path:
        """Where the job's network lies, or will. One finished in another precision will do."""
        finished = (
            each for each in (self._own_precision, *_PRECISIONS) if self._named(job, each).is_file()
        )
        used = next(finished, self._own_precision)
        self._precisions_used.add(used)
        return self._named(job, used)

    def _named(self, job: Job, precision: str) -> Path:
        return self.named(job.kind, asdict(job, dict_factory=_without_newer_defaults), precision)

    def named(self, kind: str, fields: Mapping[str, object], precision: str = "float32") -> Path:
        """The name holds a hash of the settings and the data, so a changed run starts afresh."""
        settings = json.dumps([fields, self.fingerprint, precision], sort_keys=True)
        digest = hashlib.sha256(settings.encode()).hexdigest()[:12]
        return self.folder / "networks" / f"{kind}-{digest}.safetensors"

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
        state, recipe = self.path(job).with_suffix(".state"), job.recipe
        run = JobRun(job, self.training, self.validation_examples(job), state)
        remove_partial_copies(state)
        if state.is_file():
            run.resume()
        elif isinstance(job, FurtherJob):
            run.model.load_state_dict(self.trained(job.start).state_dict())
        data = "pairs" if job.overlapping else f"{job.images:,} images"
        title = f"{job.kind}, {data}, rate {recipe.conv_rate:g}, seed {recipe.seed}"
        for _ in run.train():
            self.progress(title, run.step, recipe.steps)
        history = tuple(run.history)
        if isinstance(job, FurtherJob):  # the file tells of both cycles, as one run
            before = job.start.recipe.steps
            later = (replace(entry, step=before + entry.step) for entry in history)
            history = (*self.history(job.start), *later)
            recipe = replace(job.start.recipe, steps=before + recipe.steps)
        digits = 2 if job.overlapping else 1
        notes = Notes(
            recipe, history, job.config.class_names, self.fingerprint, digits, keeps_last=True
        )
        save_network(run.model, self.path(job), **asdict(notes))
        state.unlink(missing_ok=True)

    def validation_examples(self, job: Job) -> Examples:
        chosen = self.validation[: self.plan.validation_images]
        return job.examples(chosen, self.validation, np.random.default_rng(0))


def _without_newer_defaults(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {name: value for name, value in fields if (name, value) not in _NEWER_SETTINGS.items()}
