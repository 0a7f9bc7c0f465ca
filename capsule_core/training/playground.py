"""The Train page's run: a small network of parts, from nothing, saved whole at every frame.

A run depends on its choices alone. It lives in a folder, so any process can take it further.
"""

from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from capsule_core.data.labelled import Labelled
from capsule_core.formats.checkpoint import load_model, save_model
from capsule_core.formats.survey import save_survey
from capsule_core.formats.training_notes import Notes, Validation
from capsule_core.model.config import PARTS
from capsule_core.model.network import CapsNet, seeded_network
from capsule_core.model.recipe import PARTS_RECIPE
from capsule_core.training.batches import batch
from capsule_core.training.evaluation import make_survey, read_out
from capsule_core.training.loop import TrainingLoop
from capsule_core.training.objective import batch_loss

MOST_IMAGES = 15_000
HELD_OUT = 1000
# The steps at which a run is measured and saved. Most of what there is to see happens early.
FRAMES = (0, 3, 6, 10, 15, 20, 26, 33, 42, 54, 70, 90, 115, 145, 180, 220, 260, 305, 350, 400)

NETWORK = replace(PARTS, conv_channels=16, part_channels=64, decoder_widths=(128, 256))
# Higher learning rates than a long run's, so that the guesses sharpen while someone watches.
RECIPE = replace(
    PARTS_RECIPE,
    steps=FRAMES[-1],
    conv_rate=6e-3,
    decoder_rate=1e-2,
    warm_up=0.05,
    augmentation=0.3,
    pen_share=0,
)

RuleName = Literal["dynamic", "attention", "em"]  # a link holds an index into these


@dataclass(frozen=True)
class Choices:
    """The limits are on what a page may send. pages/train/choices.js offers a few values."""

    rule: RuleName = "dynamic"
    iterations: Annotated[int, Field(ge=1, le=5)] = 3
    rate: Annotated[float, Field(ge=1e-4, le=0.1)] = RECIPE.w_rate  # on W
    reconstructs: bool = True
    draws: bool = True  # whether it has the vote loss
    images: Annotated[int, Field(ge=10, le=MOST_IMAGES)] = MOST_IMAGES
    seed: Annotated[int, Field(ge=0, le=9999)] = 0


def digits_path() -> Path:
    return Path(str(resources.files("capsule_core.assets"))) / "playground.npz"


@cache
def digits(split: Literal["training", "held_out"]) -> Labelled:
    """The classes take turns, so the first n hold as many of each as can be."""
    with np.load(digits_path()) as file:
        pixels, labels = (torch.from_numpy(file[f"{split}_{x}"]) for x in ("pixels", "labels"))
    return Labelled(pixels, labels.long())


def model_path(folder: Path, frame: int) -> Path:
    return folder / f"step-{FRAMES[frame]}.safetensors"


class Playground(TrainingLoop[CapsNet]):
    state_kind = "playground state"

    def __init__(self, choices: Choices, folder: Path) -> None:
        self.choices, self.folder = choices, folder
        votes = RECIPE.decoded_votes if choices.draws else 0
        recipe = replace(RECIPE, seed=choices.seed, w_rate=choices.rate, decoded_votes=votes)
        config = replace(NETWORK, rule=choices.rule, iterations=choices.iterations)
        super().__init__(seeded_network(config, choices.seed), recipe, folder / "state.safetensors")

    def loss(self) -> Tensor:
        data, recipe = digits("training")[: self.choices.images], self.recipe
        images, labels = batch(data, (), recipe, self.step)
        return batch_loss(self.model, images, labels, recipe, self.step, self.choices.reconstructs)

    def learns(self, weight: str) -> bool:
        return self.choices.reconstructs or self.choices.draws or not weight.startswith("decoder.")

    def validation_scores(self) -> Validation:
        readout = read_out(self.model, digits("held_out"))
        return readout.as_validation(self.step, self.recipe.alpha)

    def checkpoint(self, validated: bool) -> None:
        path = model_path(self.folder, FRAMES.index(self.step))
        notes = Notes(
            self.recipe,
            tuple(self.history),
            NETWORK.class_names,
            keeps_last=True,
            reconstructs=self.choices.reconstructs,
        )
        save_model(self.model, path, **asdict(notes))
        if self.step == FRAMES[-1]:  # the survey gives the other pages their samples
            save_survey(make_survey(load_model(path), digits("held_out")), path)
            self.state_path.unlink(missing_ok=True)
        elif self.step:
            self.save_state()


def next_frame(choices: Choices, folder: Path, before: list[Validation]) -> Validation:
    """Train up to the frame that follows those before it, and save its network."""
    run = Playground(choices, folder)
    if run.state_path.exists():  # without it, the seed gives the same run from its start
        run.resume()
    while run.step < FRAMES[len(before)]:
        run.take_step()
    run.history = [*before, run.validation_scores()]
    run.checkpoint(validated=True)
    return run.history[-1]


def margin_loss_of(entry: Validation) -> float:
    """The part of the loss that every run has, whatever else it is taught."""
    return entry.loss - RECIPE.alpha * entry.reconstruction_error
