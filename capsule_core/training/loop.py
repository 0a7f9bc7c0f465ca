"""The training loop, which users' runs and the experiments share.

A subclass says what the loss of a step is, and how the network is validated. The loss must depend
only on the weights, the seed and the step. A run that is resumed then ends as an unbroken one does.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.formats.checkpoint import Header, damaged, read_tensors, write_tensors
from capsule_core.formats.training_notes import Validation
from capsule_core.model.recipe import FURTHER_DECAY, Recipe
from capsule_core.training.devices import precision
from capsule_core.training.muon import muon_step

Model = TypeVar("Model", bound=nn.Module)


class TrainingLoop(ABC, Generic[Model]):
    state_kind: str  # the "kind" in the header of the state file

    def __init__(
        self, model: Model, recipe: Recipe, state_path: Path, by_muon: Collection[str] = ()
    ) -> None:
        """Every weight learns by Adam, except for those that ``by_muon`` names."""
        self.model, self.recipe, self.state_path = model, recipe, state_path
        weights = dict(model.named_parameters())
        votes = [name for name in weights if name == "W"]
        decoder = [name for name in weights if name.startswith("decoder.")]
        encoder = [name for name in weights if name not in votes + decoder]
        groups = (
            (encoder, recipe.conv_rate),
            (votes, recipe.w_rate),
            (decoder, recipe.decoder_rate),
        )
        self.weights = {name: weights[name] for name in encoder + votes + decoder}
        self.optimiser = torch.optim.AdamW(
            [{"params": [weights[name] for name in names], "peak": rate} for names, rate in groups],
            weight_decay=0,
            fused=True,
        )
        self._momenta = {
            name: torch.zeros_like(weights[name]) for name in weights if name in by_muon
        }
        self.step = 0
        self.history: list[Validation] = []

    @abstractmethod
    def loss(self) -> Tensor:
        """The loss of the batch that belongs to ``self.step``."""

    @abstractmethod
    def validation_scores(self) -> Validation:
        """Measure the model as it is now."""

    @abstractmethod
    def checkpoint(self, validated: bool) -> None:
        """Write whatever is due after a step."""

    def train(self) -> Iterator[float]:
        """Take the remaining steps, and yield the loss of each."""
        recipe = self.recipe
        while self.step < recipe.total_steps:
            loss = self.take_step()
            ends_cycle = self.step in (recipe.steps, recipe.total_steps)
            validates = ends_cycle or self.step % recipe.validate_every == 0
            if validates:
                self.history.append(self.validation_scores())
            self.checkpoint(validates)
            yield loss

    def take_step(self) -> float:
        loss = self.loss()
        if not math.isfinite(loss.item()):
            raise InputError("diverged", f"The loss is no longer finite at step {self.step + 1}.")
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * self.recipe.rate_factor(self.step)
        encoder = self.optimiser.param_groups[0]
        encoder["weight_decay"] = FURTHER_DECAY if self.recipe.is_further(self.step) else 0
        for name, momentum in self._momenta.items():
            muon_step(self.weights[name], momentum, encoder["lr"], precision())
        self.optimiser.step()  # passes over the weights whose gradients Muon has used
        self.step += 1
        return loss.item()

    def learns(self, weight: str) -> bool:
        """Whether the loss depends on this weight."""
        return True

    def state_key(self, weight: str, part: str) -> str:
        """The name in the state file of a weight's value, or of one of its optimiser's moments."""
        return f"{weight}/{part}"

    def save_state(self, **header: object) -> None:
        tensors: dict[str, Tensor] = {}
        for name, weight in self.weights.items():
            parts = {"value": weight, **self.optimiser.state.get(weight, {})}
            if name in self._momenta:
                parts["momentum"] = self._momenta[name]
            tensors |= {self.state_key(name, part): tensor for part, tensor in parts.items()}
        history = [asdict(entry) for entry in self.history]
        write_tensors(
            self.state_path, tensors, self.state_kind, **header, step=self.step, history=history
        )

    def resume(self) -> None:
        self.restore(*read_tensors(self.state_path, self.state_kind))

    @torch.no_grad()
    def restore(self, tensors: Mapping[str, Tensor], header: Header) -> None:
        def saved(name: str, part: str) -> Tensor:
            weight, tensor = self.weights[name], tensors[self.state_key(name, part)]
            if tensor.shape != weight.shape:
                raise ValueError(f"{part} does not fit {name}")
            # Fused Adam walks memory in order, so its moments need the weight's own layout.
            return torch.empty_like(weight).copy_(tensor)

        try:
            self.step = int(header["step"])
            self.history = [Validation(**entry) for entry in header["history"]]
            for name, weight in self.weights.items():
                weight.copy_(saved(name, "value"))
                if name in self._momenta:
                    self._momenta[name] = saved(name, "momentum")
                elif self.step and self.learns(name):  # otherwise Adam has no moments for it
                    self.optimiser.state[weight] = {
                        "step": tensors[self.state_key(name, "step")].reshape(()).to(weight),
                        "exp_avg": saved(name, "exp_avg"),
                        "exp_avg_sq": saved(name, "exp_avg_sq"),
                    }
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(self.state_path, "parts of it are missing") from error
