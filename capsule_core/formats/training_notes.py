"""What a model file records about the run that made it."""

from dataclasses import dataclass

from pydantic import ConfigDict, with_config

from capsule_core.model.recipe import Recipe


@dataclass(frozen=True)
class Validation:
    step: int
    loss: float  # the total loss, by which the model is chosen
    error_rate: float
    reconstruction_error: float
    largest_coupling: float
    pen_error_rate: float | None


@dataclass(frozen=True)
class FineTuning:
    """A last cycle with its own recipe, from the weights that the run had kept."""

    recipe: Recipe
    averaged: bool  # whether the weights are the mean over its second half


@with_config(ConfigDict(allow_inf_nan=False))
@dataclass(frozen=True)
class Notes:
    recipe: Recipe | None = None
    history: tuple[Validation, ...] = ()  # the whole run, even after the step that was kept
    labels: tuple[str, ...] = ()  # what the data calls each class: an IDX number or a folder
    data: str | None = None  # the fingerprint of the training split
    digits: int = 1  # in each training image
    keeps_last: bool = False  # whether the last step was kept, not that of the lowest loss
    reconstructs: bool = True  # whether training had the reconstruction loss
    fine_tuning: FineTuning | None = None

    @property
    def best(self) -> Validation | None:
        """The validation of the weights in the file."""
        kept = self.history[-1:] if self.keeps_last else self.history
        return min(kept, key=lambda entry: entry.loss, default=None)
