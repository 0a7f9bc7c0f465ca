"""Training one contender: on upright digits, turned digits or pairs, keeping the last step."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.data.labelled import Labelled, turns
from capsule_core.experiments.contenders import Kind, Network, build, outputs
from capsule_core.experiments.examples import Examples, at_any_angle, found, pairs, singles
from capsule_core.formats.training_notes import Validation
from capsule_core.model.config import CapsNetConfig
from capsule_core.model.losses import margin_loss, reconstruction_loss
from capsule_core.model.network import CapsNet
from capsule_core.model.recipe import Recipe
from capsule_core.training.batches import in_epoch_order
from capsule_core.training.devices import precision
from capsule_core.training.loop import TrainingLoop

_SAVE_EVERY = 100  # steps: the most that an interruption can lose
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

    def examples(self, chosen: Labelled, pool: Labelled, random: np.random.Generator) -> Examples:
        """The chosen digits as this job sees them, in training and in validation."""
        size = self.config.image_size
        if self.overlapping:
            return pairs(chosen, pool, size, random)
        if self.kind == "turned_cnn":
            return at_any_angle(chosen, size, random)
        return singles(chosen, size)


@dataclass(frozen=True, kw_only=True)
class FurtherJob(Job):
    """A job that starts from the weights with which another ended."""

    start: Job


class JobRun(TrainingLoop[Network]):
    state_kind = "experiment state"

    def __init__(
        self, job: Job, training: Labelled, validation: Examples, state_path: Path
    ) -> None:
        self.job, self.validation = job, validation
        self.data = subset(training, job.images, job.recipe.seed)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(job.recipe.seed)
            network = build(job.kind, job.config, job.cnn_channels)
        for layer in network.modules():
            if isinstance(layer, torch.nn.Conv2d):
                # bfloat16 convolutions are fastest with the channels last.
                layer.weight.data = layer.weight.data.to(memory_format=torch.channels_last)
        super().__init__(network, job.recipe, state_path, _SECOND_CONVOLUTION if job.muon else ())

    def batch(self) -> Examples:
        recipe, data = self.recipe, self.data
        chosen = in_epoch_order(data, recipe.batch_size, recipe.seed, self.step)
        random = np.random.default_rng([recipe.seed, 0, self.step])
        return self.job.examples(chosen, data, random)

    def loss(self) -> Tensor:
        batch = self.batch()
        v = _forward(self.model, batch.images)
        with _half_precision():
            margin, reconstruction = _losses(self.model, v, batch)
        return margin + self.recipe.alpha * reconstruction

    @torch.no_grad()
    def validation_scores(self) -> Validation:
        network, examples, images = self.model, self.validation, self.validation.images
        v = outputs(network, images)
        margin, reconstruction = map(float, _losses(network, v, examples))
        return Validation(
            step=self.step,
            loss=margin + self.recipe.alpha * reconstruction,
            error_rate=1 - float(found(v.norm(dim=-1), examples.labels).float().mean()),
            reconstruction_error=reconstruction / examples.labels.shape[1],
            largest_coupling=float(largest_couplings(network, images[:256]).median()),
            pen_error_rate=None,
        )

    def checkpoint(self, validated: bool) -> None:
        if self.step % _SAVE_EVERY == 0:
            self.save_state()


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
