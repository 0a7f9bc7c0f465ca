"""A network layer by layer: what each holds for one image, and what it costs."""

from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.config import CapsNetConfig
from capsule_core.network import CapsNet, parameter_count


@dataclass(frozen=True)
class Layer:
    output: Tensor
    parameters: int


@torch.no_grad()
def layers(model: CapsNet, image: Tensor) -> dict[str, Layer]:
    trace = model.trace(image[None])
    assert trace.u is not None
    v = trace.v[:, -1]
    return {
        "input": Layer(image[0], 0),
        "conv": Layer(model.conv1(image).relu(), parameter_count(model.conv1)),
        "primary": Layer(trace.u[0], parameter_count(model.primary)),
        "votes": Layer(trace.u_hat[0], model.W.numel()),
        "digits": Layer(v[0], 0),  # routing learns nothing
        "decoder": Layer(model.decode(v)[0, 0], parameter_count(model.decoder)),
    }


@dataclass(frozen=True)
class Cost:
    inputs: int
    outputs: int
    output_dim: int
    input_dim: int
    votes: int
    weights: int  # in W


def cost(image_size: int, classes: int) -> Cost:
    """The paper's design, given larger images or more classes."""
    config = CapsNetConfig(image_size=image_size, class_names=tuple(map(str, range(classes))))
    shape = (config.primary_capsules, classes, config.class_dim, config.primary_dim)
    return Cost(*shape, votes=shape[0] * classes, weights=torch.Size(shape).numel())
