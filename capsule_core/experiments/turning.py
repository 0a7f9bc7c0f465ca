"""Why the paper's network fails on turned digits: are its capsules poses?

If a capsule is a pose, the digit's turn can be read from its numbers. So a linear map is fitted
from those numbers to the turn, on validation digits, and measured on test digits.
"""

from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.data.labelled import Labelled
from capsule_core.experiments import models, shipped
from capsule_core.experiments.arms import on_singles
from capsule_core.experiments.contenders import Kind, Reader, load_network, outputs
from capsule_core.experiments.examples import placed, turned
from capsule_core.experiments.run_cache import RunCache
from capsule_core.formats.checkpoint import load_model, load_poses, weights_hash
from capsule_core.model.network import CapsNet
from capsule_core.model.poses.network import PoseNet
from capsule_core.training.pose_evaluation import HAVE_AN_ANGLE

Level = Literal["capsule", "vote"]  # the digit's own capsule, or one part's vote for it

ANGLES = (-180, -150, -120, -90, -60, -45, -30, -15, 0, 15, 30, 45, 60, 90, 120, 150, 180)
FULL_CIRCLE, SMALL_TURNS = 180, 45  # degrees each way
_CANVAS = 40
_SHOWN = 150  # digits whose readings are kept, for the page to draw
_RIDGE = 1e-3


@dataclass(frozen=True)
class Readout:
    error: float  # the median, in degrees
    read: tuple[int, ...]  # the turns that were read for the first few digits


@dataclass(frozen=True)
class Readouts:
    test_images: int
    guess_error: float  # of always answering "upright"
    turns: tuple[int, ...]  # the true ones of the first few digits
    models: dict[str, dict[Level, Readout]]


@dataclass(frozen=True)
class Turning:
    test_images: int
    angles: tuple[int, ...]
    accuracy: dict[Kind, tuple[float, ...]]  # at each angle
    full_circle: Readouts
    small_turns: Readouts
    shipped_hash: str  # of the network of poses

    def at_any_angle(self, kind: Kind) -> float:
        """The mean over twelve evenly spaced angles."""
        accuracy = dict(zip(self.angles, self.accuracy[kind], strict=True))
        return fmean(accuracy[angle] for angle in range(-180, 180, 30))


def measure(cache: RunCache) -> Turning:
    """Of the very networks that the page lets a user try."""
    folder, poses = shipped.networks_folder() / "claims", load_poses()
    networks: dict[Kind, Reader] = {
        "cnn": load_network("cnn", folder / "cnn.safetensors"),
        "capsnet": load_network("capsnet", folder / "capsnet.safetensors"),
        "poses": poses,
        "turned_cnn": on_singles(cache, "turned_cnn").networks()[0],
    }
    test = cache.curve_images()[: cache.plan.any_angle.angle_images]
    accuracy: dict[Kind, tuple[float, ...]] = dict.fromkeys(networks, ())
    for angle in cache.each("testing angles", ANGLES):
        images = turned(placed(test.images, _CANVAS), torch.full((len(test),), float(angle)))
        for kind, network in networks.items():
            accuracy[kind] += (models.accuracy(network, images, test.labels[:, None]),)

    # The CNN is the control: its ten vectors are not meant to be poses at all.
    read: dict[str, Reader] = {name: load_model(name) for name in ("mnist", "parts")}
    read |= {"poses": poses, "cnn": networks["cnn"]}
    wide, narrow = (_readouts(cache, read, reach) for reach in (FULL_CIRCLE, SMALL_TURNS))
    return Turning(len(test), ANGLES, accuracy, wide, narrow, weights_hash(poses))


def _readouts(cache: RunCache, networks: dict[str, Reader], reach: int) -> Readouts:
    count, random = cache.plan.any_angle.readout_images, np.random.default_rng(3)
    fit, test = (_with_an_angle(each)[:count] for each in (cache.validation, cache.test))
    fit_turns, turns = (
        torch.from_numpy(random.uniform(-reach, reach, len(each))).float() for each in (fit, test)
    )
    found: dict[str, dict[Level, Readout]] = {name: {} for name in networks}
    for name, network in cache.each("reading turns", [*networks.items()]):
        known, asked = numbers(network, fit, fit_turns), numbers(network, test, turns)
        for level in known:
            read = read_turns(known[level], fit.labels, fit_turns, asked[level], test.labels)
            found[name][level] = Readout(median_error(read, turns), _first_few(read))
    return Readouts(len(test), median_error(0 * turns, turns), _first_few(turns), found)


def _with_an_angle(digits: Labelled) -> Labelled:
    return digits[torch.isin(digits.labels, torch.tensor([*map(int, HAVE_AN_ANGLE)]))]


def _first_few(turns: Tensor) -> tuple[int, ...]:
    return tuple(turns[:_SHOWN].round().int().tolist())


@torch.no_grad()
def numbers(network: Reader, digits: Labelled, turns: Tensor) -> dict[Level, Tensor]:
    """Each turned digit's capsule, and the strongest vote for its class: (N, D) each.

    A CapsNet is asked for the true class's capsule even where it misreads the digit. The length
    says only how present the class is, so the direction alone is kept.
    """
    if isinstance(network, PoseNet):
        images = turned(placed(digits.images, _CANVAS), turns)
        poses = [_poses(network, *each) for each in zip(images, digits.labels, strict=True)]
        wholes, votes = map(torch.stack, zip(*poses, strict=True))
        return {"capsule": wholes, "vote": votes}
    images = turned(placed(digits.images, network.config.image_size), turns)
    vectors: dict[Level, Tensor] = {
        "capsule": outputs(network, images)[torch.arange(len(digits)), digits.labels]
    }
    if isinstance(network, CapsNet):
        u = torch.cat([network.primary_capsules(part) for part in torch.split(images, 64)])
        longest = []
        for u_i, j in zip(u, digits.labels, strict=True):
            u_hat = torch.einsum("idk,ik->id", network.W[:, j], u_i)
            longest.append(u_hat[u_hat.norm(dim=-1).argmax()])
        vectors["vote"] = torch.stack(longest)
    return {level: functional.normalize(each, dim=-1) for level, each in vectors.items()}


def _poses(network: PoseNet, image: Tensor, label: Tensor) -> tuple[Tensor, Tensor]:
    """The strongest whole's pose, right or wrong, and the strongest vote for the true class."""
    scene = network.parse(image)
    votes, strength = scene.parts.votes[:, label].flatten(0, 1), scene.parts.strength[:, label]
    vote = votes[strength.argmax()]
    return scene.wholes[0].pose if scene.wholes else torch.zeros_like(vote), vote


def read_turns(
    known: Tensor, known_labels: Tensor, known_turns: Tensor, asked: Tensor, labels: Tensor
) -> Tensor:
    """Fit a map to the turn's cosine and sine by ridge regression, and apply it to ``asked``.

    Each class has its own map, since each capsule may use its dimensions in its own way.
    """
    known, asked = (functional.pad(each, (0, 1), value=1).double() for each in (known, asked))
    radians = known_turns.deg2rad().double()
    targets, read = torch.stack([radians.cos(), radians.sin()], dim=1), torch.zeros(len(asked))
    for label in set(labels.tolist()):
        x, y = known[known_labels == label], targets[known_labels == label]
        weights = torch.linalg.solve(x.T @ x + _RIDGE * torch.eye(x.shape[1]), x.T @ y)
        cos, sin = (asked[labels == label] @ weights).T
        read[labels == label] = torch.atan2(sin, cos).rad2deg().float()
    return read


def median_error(read: Tensor, turns: Tensor) -> float:
    """In degrees, the short way round the circle."""
    return float(((read - turns + 180) % 360 - 180).abs().median())
