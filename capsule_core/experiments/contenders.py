"""The networks that the experiments compare."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from capsule_core.experiments.cnn import PoolingNet
from capsule_core.formats.checkpoint import (
    damaged,
    load_capsnet,
    load_weights,
    read_tensors,
    save_model,
    write_tensors,
)
from capsule_core.formats.training_notes import Validation
from capsule_core.model.config import CapsNetConfig
from capsule_core.model.network import CapsNet
from capsule_core.model.poses.network import PoseNet

Kind = Literal["capsnet", "no_routing", "cnn", "parts", "turned_cnn", "poses"]
KINDS: tuple[Kind, ...] = ("capsnet", "no_routing", "cnn")
WITH_PARTS: tuple[Kind, ...] = (*KINDS, "parts")  # where it may matter how much a voter sees
Network = CapsNet | PoolingNet
Reader = Network | PoseNet  # whatever can be tested

_CNNS: tuple[Kind, ...] = ("cnn", "turned_cnn")  # one design, shown upright or turned digits
_CNN = "pooling CNN"
_BATCH = 64


def build(kind: Kind, config: CapsNetConfig, cnn_channels: int) -> Network:
    if kind in _CNNS:
        return PoolingNet(config, cnn_channels)
    return CapsNet(replace(config, rule="none") if kind == "no_routing" else config)


def save_network(network: Network, path: Path, **notes: object) -> None:
    if isinstance(network, CapsNet):
        save_model(network, path, **notes)
        return
    weights = {name: tensor.half() for name, tensor in network.state_dict().items()}
    config = asdict(network.config)
    write_tensors(path, weights, _CNN, config=config, channels=network.channels, notes=notes)


def load_network(kind: Kind, path: Path) -> Network:
    if kind not in _CNNS:
        return load_capsnet(path)
    return load_weights(path, _CNN, lambda config, header: PoolingNet(config, header["channels"]))


def read_history(kind: Kind, path: Path) -> tuple[Validation, ...]:
    _, header = read_tensors(path, _CNN if kind in _CNNS else "model")
    try:
        return tuple(Validation(**entry) for entry in header["notes"]["history"])
    except (KeyError, TypeError) as error:
        raise damaged(path, "its training notes cannot be read") from error


@torch.no_grad()
def outputs(network: Network, images: Tensor) -> Tensor:
    """v for any number of images: (N, 1, H, W) -> (N, 10, 16)."""
    return torch.cat([network(part) for part in torch.split(images, _BATCH)])


def lengths(network: Reader, images: Tensor) -> Tensor:
    """How present each class is: (N, 1, H, W) -> (N, 10)."""
    if isinstance(network, PoseNet):
        return torch.stack([_presences(network, image) for image in images])
    found: Tensor = outputs(network, images).norm(dim=-1)
    return found


def _presences(network: PoseNet, image: Tensor) -> Tensor:
    """Of each class's strongest whole, or 0 where it finds none of that class."""
    strongest = {whole.name: whole.presence for whole in reversed(network.parse(image).wholes)}
    return torch.tensor([strongest.get(name, 0.0) for name in network.class_names])
