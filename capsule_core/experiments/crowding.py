"""Claim 5: two digits of one class have only one capsule to share."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from capsule_core.experiments.contenders import outputs
from capsule_core.experiments.examples import overlay, pairs, placed
from capsule_core.experiments.pair_measures import LONG, decode_each, mean, squared_error
from capsule_core.experiments.run_cache import RunCache
from capsule_core.formats.checkpoint import load_model
from capsule_core.ink.framing import SIZE
from capsule_core.model.poses.network import PoseNet

BIN = 5  # the width of a bar of the histograms, in squared error
_BINS = 24
DISTANCES = (4, 8, 12, 16, 20)  # pixels between the middles of two digits, each up to 20 wide


@dataclass(frozen=True)
class Crowding:
    test_pairs: int
    # Of a digit against its class's decoded capsule, summed over pixels.
    same_class_error: float
    different_class_error: float
    named: float  # the share of same-class pairs whose longest capsule is that class
    imagined: float  # the share in which the capsule of an absent class is long
    # The share of those digits in each bar of error. The last bar holds all larger errors too.
    same_class_shares: tuple[float, ...]
    different_class_shares: tuple[float, ...]


@dataclass(frozen=True)
class Twins:
    """The share of pairs in which a network of poses finds both digits, at each distance."""

    test_pairs: int
    distances: tuple[int, ...]
    same_class: tuple[float, ...]
    different_class: tuple[float, ...]


def measure(cache: RunCache) -> Crowding:
    network, first = load_model("overlap"), cache.curve_images()
    size, random = network.config.image_size, np.random.default_rng(2)
    different, same = (pairs(first, cache.test, size, random, twins) for twins in (False, True))
    v_different, v_same = outputs(network, different.images), outputs(network, same.images)
    lengths, label = v_same.norm(dim=-1), same.labels[:, :1]
    same_errors, different_errors = (
        squared_error(decode_each(network, v, examples.labels), examples.parts)
        for v, examples in ((v_same, same), (v_different, different))
    )
    return Crowding(
        test_pairs=len(first),
        same_class_error=mean(same_errors),
        different_class_error=mean(different_errors),
        named=mean(lengths.argmax(dim=1, keepdim=True) == label),
        imagined=mean(torch.scatter(lengths, 1, label, 0.0).amax(dim=1) > LONG),
        same_class_shares=_histogram(same_errors),
        different_class_shares=_histogram(different_errors),
    )


def measure_twins(cache: RunCache, network: PoseNet) -> Twins:
    """The digits stand side by side. Both are found if they are the two strongest wholes."""
    first, random = cache.curve_images()[: cache.plan.any_angle.pairs], np.random.default_rng(2)

    def shares(twins: bool) -> tuple[float, ...]:
        two = pairs(first, cache.test, SIZE, random, twins)  # with no room to shift in
        names = [sorted(map(str, labels)) for labels in two.labels.tolist()]
        found = []
        for apart in cache.each("testing pairs", DISTANCES):
            size, half = SIZE + apart, apart // 2
            moved = [placed(two.parts[:, k], size, x) for k, x in enumerate((-half, half))]
            scenes = map(network.parse, overlay(torch.stack(moved, dim=1)))
            read = [sorted(whole.name for whole in scene.wholes[:2]) for scene in scenes]
            found.append(fmean(a == b for a, b in zip(read, names, strict=True)))
        return tuple(found)

    return Twins(len(first), DISTANCES, shares(twins=True), shares(twins=False))


def _histogram(errors: Tensor) -> tuple[float, ...]:
    bars = (errors.flatten() // BIN).long().clamp(max=_BINS - 1)
    return tuple((bars.bincount(minlength=_BINS) / len(bars)).tolist())
