"""Measuring a model on labelled images."""

from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError
from capsule_core.fast.routing import last_iteration
from capsule_core.losses import margin_loss, reconstruction_loss
from capsule_core.network import CapsNet

_BATCH = 128


@dataclass(frozen=True)
class Scores:
    count: int
    mistakes: int
    margin_loss: float
    reconstruction_error: float  # summed over pixels, decoding the longest capsule

    @property
    def error_rate(self) -> float:
        return self.mistakes / self.count


@dataclass(frozen=True)
class Readout:
    v: Tensor  # (N, J, D)
    predictions: Tensor  # (N,)
    scores: Scores
    largest_coupling: float  # the median image's, in the last iteration


@torch.no_grad()
def read_out(model: CapsNet, data: Labelled) -> Readout:
    if not data:
        raise InputError("too_little_data", "There are no images to measure.")
    if data.labels.max() >= model.config.classes:
        raise InputError(
            "bad_labels",
            f"The data has class {data.labels.max()}, and the model has only "
            f"{model.config.classes} classes.",
        )
    capsules, couplings, margin, reconstruction = [], [], 0.0, 0.0
    for start in range(0, len(data), _BATCH):
        part = data[start : start + _BATCH]
        images, labels = part.images.to(model.W.device), part.labels.to(model.W.device)
        v, c = last_iteration(model.primary_capsules(images), model.W, model.config.iterations)
        capsules.append(v.cpu())
        couplings.append(c.amax(dim=(1, 2)).cpu())
        margin += len(part) * float(margin_loss(v, labels))
        reconstruction += len(part) * float(reconstruction_loss(model.decode(v), images))
    v = torch.cat(capsules)
    predictions = v.norm(dim=-1).argmax(dim=-1)
    mistakes = int((predictions != data.labels).sum())
    scores = Scores(len(data), mistakes, margin / len(data), reconstruction / len(data))
    return Readout(v, predictions, scores, float(torch.cat(couplings).median()))


def evaluate(model: CapsNet, data: Labelled) -> Scores:
    return read_out(model, data).scores


def median_largest_coupling(model: CapsNet, data: Labelled) -> float:
    """How visible routing is: the median image's largest c_ij in the last iteration."""
    return read_out(model, data).largest_coupling
