"""Training one contender. A batch depends only on the seed and the step, so a run resumes."""

import math
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.checkpoint import damaged, read_tensors, write_tensors
from capsule_core.config import CapsNetConfig
from capsule_core.data.labelled import Labelled, turns
from capsule_core.errors import InputError
from capsule_core.experiments.contenders import Kind, Network, build, outputs
from capsule_core.experiments.examples import Examples, found, pairs, singles
from capsule_core.experiments.muon import muon_step
from capsule_core.losses import margin_loss, reconstruction_loss
from capsule_core.network import CapsNet
from capsule_core.training.batches import in_epoch_order
from capsule_core.training.devices import precision
from capsule_core.training.notes import Validation
from capsule_core.training.recipe import Recipe

_STATE = "experiment state"
_SECOND_CONVOLUTION = ("primary.weight", "features.3.weight")  # of a CapsNet, and of the CNN


@dataclass(frozen=True)
class Job:
    """Everything that decides a trained network, apart from the data."""

    kind: Kind
    config: CapsNetConfig
    cnn_channels: int
    recipe: Recipe
    images: int  # how many of the training images it may see
    overlapping: bool = False
    muon: bool = False  # for the second convolution; all else learns by Adam


@dataclass(frozen=True, kw_only=True)
class FurtherJob(Job):
    """A job that starts from the weights with which another ended."""

    start: Job


class Fitting:
    def __init__(self, job: Job, training: Labelled) -> None:
        self.job, recipe = job, job.recipe
        self.data = subset(training, job.images, recipe.seed)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.seed)
            self.network = network = build(job.kind, job.config, job.cnn_channels)
        for layer in network.modules():
            if isinstance(layer, torch.nn.Conv2d):
                # bfloat16 convolutions are fastest with the channels last.
                layer.weight.data = layer.weight.data.to(memory_format=torch.channels_last)
        peaks = {"W": recipe.w_rate, "decoder": recipe.decoder_rate}
        groups = [
            {"params": [weight], "peak": peaks.get(name.split(".")[0], recipe.conv_rate)}
            for name, weight in network.named_parameters()
        ]
        self.optimiser = torch.optim.Adam(groups, fused=True)
        self.momenta = {
            name: torch.zeros_like(weight)
            for name, weight in network.named_parameters()
            if job.muon and name in _SECOND_CONVOLUTION
        }
        self.step = 0
        self.history: list[Validation] = []

    def batch(self) -> Examples:
        recipe, data, size = self.job.recipe, self.data, self.job.config.image_size
        chosen = in_epoch_order(data, recipe.batch_size, recipe.seed, self.step)
        if self.job.overlapping:
            return pairs(chosen, data, size, np.random.default_rng([recipe.seed, 0, self.step]))
        return singles(chosen, size)

    def take_step(self) -> None:
        batch, recipe = self.batch(), self.job.recipe
        v = _forward(self.network, batch.images)
        with _half_precision():
            margin, reconstruction = _losses(self.network, v, batch)
        loss = margin + recipe.alpha * reconstruction
        if not math.isfinite(loss.item()):
            raise InputError("diverged", f"The loss is no longer finite at step {self.step + 1}.")
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        factor, dtype = recipe.rate_factor(self.step), precision()
        for name, momentum in self.momenta.items():
            muon_step(self.network.get_parameter(name), momentum, recipe.conv_rate * factor, dtype)
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * factor
        self.optimiser.step()  # passes over the weights whose gradients Muon has used
        self.step += 1

    @torch.no_grad()
    def validate(self, examples: Examples) -> None:
        network, images = self.network, examples.images
        v = outputs(network, images)
        margin, reconstruction = map(float, _losses(network, v, examples))
        self.history.append(
            Validation(
                step=self.step,
                loss=margin + self.job.recipe.alpha * reconstruction,
                error_rate=1 - float(found(v.norm(dim=-1), examples.labels).float().mean()),
                reconstruction_error=reconstruction / examples.labels.shape[1],
                largest_coupling=float(largest_couplings(network, images[:256]).median()),
                pen_error_rate=None,
            )
        )

    def save(self, path: Path) -> None:
        tensors = {f"{name}/momentum": momentum for name, momentum in self.momenta.items()}
        for name, weight in self.network.named_parameters():
            state = {"value": weight, **self.optimiser.state.get(weight, {})}
            tensors |= {f"{name}/{key}": tensor for key, tensor in state.items()}
        write_tensors(path, tensors, _STATE, step=self.step, history=[*map(asdict, self.history)])

    @torch.no_grad()
    def resume(self, path: Path) -> None:
        tensors, header = read_tensors(path, _STATE)
        try:
            for name, weight in self.network.named_parameters():
                weight.copy_(tensors[f"{name}/value"])
                if name in self.momenta:
                    self.momenta[name].copy_(tensors[f"{name}/momentum"])
                    continue
                # Fused Adam walks memory in order, so its moments need the weight's own layout.
                self.optimiser.state[weight] = {"step": tensors[f"{name}/step"]} | {
                    key: torch.empty_like(weight).copy_(tensors[f"{name}/{key}"])
                    for key in ("exp_avg", "exp_avg_sq")
                }
            self.step = int(header["step"])
            self.history = [Validation(**entry) for entry in header["history"]]
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(path, "parts of it are missing") from error


def subset(data: Labelled, count: int, seed: int) -> Labelled:
    """A random choice, with the classes as even as the data allows."""
    order = torch.from_numpy(np.random.default_rng([seed, 2]).permutation(len(data)))
    return data[order[turns(data.labels[order]).argsort(stable=True)[:count]]]


@torch.no_grad()
def largest_couplings(network: Network, images: Tensor) -> Tensor:
    """Each image's largest c_ij in the last iteration. A CNN has none, and gets 0."""
    if not isinstance(network, CapsNet):
        return torch.zeros(len(images))
    largest = []
    for part in torch.split(images, 128):
        _, c = network.outputs(network.primary_capsules(part))
        largest.append(c.amax(dim=(1, 2)))
    return torch.cat(largest)


def _half_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=precision() == torch.bfloat16)


def _forward(network: Network, images: Tensor) -> Tensor:
    """The network's own function, with routing alone kept in float32."""
    with _half_precision():
        if not isinstance(network, CapsNet):
            return network.forward(images)
        maps = network.primary(network.conv1(images).relu_())
    return network.outputs(network.capsules(maps.float()))[0]


def _losses(network: Network, v: Tensor, examples: Examples) -> tuple[Tensor, Tensor]:
    """The margin loss, and the error of decoding each of an image's digits alone."""
    digits = examples.labels.shape[1]
    present = functional.one_hot(examples.labels, v.shape[1]).amax(dim=1)
    decoded = network.decode(v.repeat_interleave(digits, dim=0), examples.labels.flatten())
    error = reconstruction_loss(decoded.float(), examples.parts.flatten(0, 1))
    return margin_loss(v, present), digits * error
