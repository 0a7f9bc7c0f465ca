"""A user's training run: a folder with its best model so far, and the state to resume from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor

from capsule_core.data.holdout import hold_out
from capsule_core.data.labelled import Labelled
from capsule_core.data.pen import PenSplit, check_reads_digits, rendered
from capsule_core.errors import InputError
from capsule_core.files import remove_partial_copies
from capsule_core.formats.checkpoint import Header, damaged, load_model, replace_notes, save_model
from capsule_core.formats.survey import Survey, save_survey
from capsule_core.formats.training_notes import Notes, Validation
from capsule_core.model.config import CapsNetConfig
from capsule_core.model.network import CapsNet, parameter_count, seeded_network
from capsule_core.model.recipe import Recipe
from capsule_core.training.batches import batch
from capsule_core.training.evaluation import evaluate, make_survey, read_out
from capsule_core.training.loop import TrainingLoop
from capsule_core.training.objective import batch_loss

MODEL_FILE, STATE_FILE = "model.safetensors", "state.safetensors"
MOST_PARAMETERS = 250_000_000  # with their gradients and Adam's moments, 4 GB


class Run(TrainingLoop[CapsNet]):
    state_kind = "training state"

    def __init__(
        self,
        folder: Path,
        data: Labelled,
        pen: PenSplit | None,
        config: CapsNetConfig,
        recipe: Recipe,
        device: str = "cpu",
        labels: Sequence[str] = (),
    ) -> None:
        """``labels`` are the data's own words for the classes, by which it is matched later."""
        check_size(config)
        if pen:
            check_reads_digits(config, labels or config.class_names)
        self.training, self.validation = hold_out(data, recipe.validation_share)
        self._labels, self._fingerprint = tuple(labels), data.fingerprint()
        self.pen_training = pen.train if pen else []
        self.pen_validation = rendered(pen.validation) if pen else None
        self.model_path = folder / MODEL_FILE

        network = seeded_network(config, recipe.seed).to(device)
        super().__init__(network, recipe, folder / STATE_FILE)

        digest = data.digest()
        digest.update(repr(self.pen_training).encode())
        self._settings = _settings(config, recipe) | {"data": digest.hexdigest()[:12]}

    def loss(self) -> Tensor:
        model, recipe, device = self.model, self.recipe, self.model.W.device
        images, labels = batch(
            self.training, self.pen_training, recipe, self.step, model.config.ink
        )
        return batch_loss(model, images.to(device), labels.to(device), recipe, self.step)

    def validation_scores(self) -> Validation:
        pen = evaluate(self.model, self.pen_validation) if self.pen_validation else None
        return read_out(self.model, self.validation).as_validation(
            self.step, self.recipe.alpha, pen
        )

    def checkpoint(self, validated: bool) -> None:
        if not validated:
            return
        if self.history[-1] is self.best:
            save_model(self.model, self.model_path, **asdict(self.notes))
        else:
            replace_notes(self.model_path, self.notes)
        if self.step == self.recipe.steps:
            self._return_to_best()
        self.save_state()

    def _return_to_best(self) -> None:
        """A second cycle starts afresh from the model that the first kept, not from its last."""
        self.model.load_state_dict(load_model(self.model_path).state_dict())
        for moments in self.optimiser.state.values():
            for value in moments.values():  # the two moments, and the count of steps
                value.zero_()

    def finish(self, test: Labelled | None) -> Survey:
        """Survey the model that was kept, as it is on disk: half precision changes its hash."""
        replace_notes(self.model_path, self.notes)
        kept = load_model(self.model_path).to(self.model.W.device)
        survey = make_survey(kept, self.validation, test)
        save_survey(survey, self.model_path)
        return survey

    @property
    def notes(self) -> Notes:
        return Notes(self.recipe, tuple(self.history), self._labels, self._fingerprint)

    @property
    def best(self) -> Validation:
        return min(self.history, key=lambda entry: entry.loss)

    def state_key(self, weight: str, part: str) -> str:
        if part == "value":
            return f"model/{weight}"
        return f"adam/{list(self.weights).index(weight)}/{part}"

    def save_state(self, **header: object) -> None:
        super().save_state(settings=self._settings, **header)

    def resume(self) -> None:
        if not self.state_path.is_file():
            raise InputError("no_run", f"There is no run to resume: {self.state_path} is missing.")
        super().resume()
        for path in (self.state_path, self.model_path):
            remove_partial_copies(path)

    def restore(self, tensors: Mapping[str, Tensor], header: Header) -> None:
        saved = header.get("settings")
        if not isinstance(saved, dict) or not isinstance(header.get("step"), int):
            raise damaged(self.state_path, "its settings are missing")
        # A run that began before a setting existed has trained with that setting's default.
        saved = _settings(CapsNetConfig(), Recipe()) | saved
        if header["step"] <= self.recipe.steps:  # a second cycle that has not begun may change
            saved.pop("further_steps", None)
        changes = [
            f"{name} was {saved[name]} and is now {value}"
            for name, value in self._settings.items()
            if saved.get(name, value) != value
        ]
        if changes:
            raise InputError(
                "changed_run",
                f"A run resumes only with its own settings and data, but {'; '.join(changes)}.",
            )
        super().restore(tensors, header)


def _settings(config: CapsNetConfig, recipe: Recipe) -> Header:
    """The settings as a state file gives them back, with lists for tuples."""
    return dict(json.loads(json.dumps(asdict(config) | asdict(recipe))))


def check_size(config: CapsNetConfig) -> None:
    """W grows with the image's area, so large images can make a network too large to train."""
    with torch.device("meta"):
        count = parameter_count(CapsNet(config))
    if count > MOST_PARAMETERS:
        raise InputError(
            "network_too_large",
            f"This network would have {count:,} parameters, and the limit is {MOST_PARAMETERS:,}. "
            "Choose a smaller --image-size or fewer --primary-types.",
        )
