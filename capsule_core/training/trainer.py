"""The training loop. A run is a folder with its best model so far, and the state to resume from."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from capsule_core.checkpoint import (
    damaged,
    load_model,
    read_tensors,
    replace_notes,
    save_model,
    write_tensors,
)
from capsule_core.config import CapsNetConfig
from capsule_core.data.holdout import hold_out
from capsule_core.data.labelled import Labelled
from capsule_core.data.pen import PenSplit, check_reads_digits, rendered
from capsule_core.errors import InputError
from capsule_core.files import remove_partial_copies
from capsule_core.network import CapsNet, parameter_count
from capsule_core.survey import Survey, make_survey, save_survey
from capsule_core.training.batches import batch
from capsule_core.training.evaluation import evaluate, read_out
from capsule_core.training.notes import Notes, Validation
from capsule_core.training.objective import batch_loss
from capsule_core.training.recipe import FURTHER_DECAY, Recipe

MODEL_FILE, STATE_FILE = "model.safetensors", "state.safetensors"
_STATE = "training state"
MOST_PARAMETERS = 250_000_000  # with their gradients and Adam's moments, 4 GB


class Run:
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
        self.recipe = recipe
        self.model_path = folder / MODEL_FILE
        self.state_path = folder / STATE_FILE

        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.seed)
            self.model = model = CapsNet(config).to(device)
        groups = (
            ([*model.conv1.parameters(), *model.primary.parameters()], recipe.conv_rate),
            ([model.W], recipe.w_rate),
            ([*model.decoder.parameters()], recipe.decoder_rate),
        )
        self.optimiser = torch.optim.AdamW(
            [{"params": weights, "peak": rate} for weights, rate in groups],
            weight_decay=0,
            fused=True,
        )
        self.step = 0
        self.history: list[Validation] = []

        digest = data.digest()
        digest.update(repr(self.pen_training).encode())
        settings = {**asdict(config), **asdict(recipe), "data": digest.hexdigest()[:12]}
        self._settings = json.loads(json.dumps(settings))  # as a checkpoint gives them back

    def train(self) -> Iterator[float]:
        """Take the remaining steps, and yield the loss of each."""
        recipe = self.recipe
        while self.step < recipe.total_steps:
            loss = self._take_step()
            ends_cycle = self.step in (recipe.steps, recipe.total_steps)
            if self.step % recipe.validate_every == 0 or ends_cycle:
                self._validate()
                if self.step == recipe.steps:
                    self._return_to_best()
                self.save_state()
            yield loss

    def _return_to_best(self) -> None:
        """A second cycle starts afresh from the model that the first kept, not from its last."""
        self.model.load_state_dict(load_model(self.model_path).state_dict())
        for moments in self.optimiser.state.values():
            for value in moments.values():  # the two moments, and the count of steps
                value.zero_()

    def _take_step(self) -> float:
        images, labels = batch(
            self.training, self.pen_training, self.recipe, self.step, self.model.config.ink
        )
        images, labels = images.to(self.model.W.device), labels.to(self.model.W.device)
        loss = batch_loss(self.model, images, labels, self.recipe, self.step)
        if not math.isfinite(loss.item()):
            raise InputError("diverged", f"The loss is no longer finite at step {self.step + 1}.")
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * self.recipe.rate_factor(self.step)
        convolutions = self.optimiser.param_groups[0]
        convolutions["weight_decay"] = FURTHER_DECAY if self.recipe.is_further(self.step) else 0
        self.optimiser.step()
        self.step += 1
        return loss.item()

    def _validate(self) -> None:
        readout = read_out(self.model, self.validation)
        scores = readout.scores
        pen = evaluate(self.model, self.pen_validation) if self.pen_validation else None
        latest = Validation(
            step=self.step,
            loss=scores.margin_loss + self.recipe.alpha * scores.reconstruction_error,
            error_rate=scores.error_rate,
            reconstruction_error=scores.reconstruction_error,
            largest_coupling=readout.largest_coupling,
            pen_error_rate=pen.error_rate if pen else None,
        )
        self.history.append(latest)
        if latest is self.best:
            save_model(self.model, self.model_path, **asdict(self.notes))
        else:
            replace_notes(self.model_path, self.notes)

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

    def save_state(self) -> None:
        tensors = {f"model/{name}": weight for name, weight in self.model.state_dict().items()}
        for index, moments in self.optimiser.state_dict()["state"].items():
            tensors |= {f"adam/{index}/{name}": moment for name, moment in moments.items()}
        history = [asdict(entry) for entry in self.history]
        write_tensors(
            self.state_path,
            tensors,
            _STATE,
            settings=self._settings,
            step=self.step,
            history=history,
        )

    def resume(self) -> None:
        if not self.state_path.is_file():
            raise InputError("no_run", f"There is no run to resume: {self.state_path} is missing.")
        tensors, header = read_tensors(self.state_path, _STATE)
        saved = header.get("settings")
        if not isinstance(saved, dict) or not isinstance(header.get("step"), int):
            raise damaged(self.state_path, "its settings are missing")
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
        weights, adam = {}, self.optimiser.state_dict()
        try:
            for key, tensor in tensors.items():
                match key.split("/"):
                    case ["model", name]:
                        weights[name] = tensor
                    case ["adam", index, name]:
                        adam["state"].setdefault(int(index), {})[name] = tensor
            self.model.load_state_dict(weights)
            self.optimiser.load_state_dict(adam)
            self.step = header["step"]
            # PyTorch accepts any moments: it would restart missing ones, and overrun short ones.
            for weight in self.model.parameters() if self.step else ():
                moments = self.optimiser.state[weight]
                if not moments["exp_avg"].shape == moments["exp_avg_sq"].shape == weight.shape:
                    raise ValueError("Adam's moments do not fit the weights")
            self.history = [Validation(**entry) for entry in header["history"]]
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(self.state_path, "parts of it are missing") from error
        for path in (self.state_path, self.model_path):
            remove_partial_copies(path)


def check_size(config: CapsNetConfig) -> None:
    """W grows with the image's area, so large images ask for more memory than anyone means to."""
    with torch.device("meta"):
        count = parameter_count(CapsNet(config))
    if count > MOST_PARAMETERS:
        raise InputError(
            "network_too_large",
            f"This network would have {count:,} parameters, and the limit is {MOST_PARAMETERS:,}. "
            "Choose a smaller --image-size or fewer --primary-types.",
        )
