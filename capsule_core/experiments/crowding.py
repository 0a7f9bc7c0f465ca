"""Claim 5: two digits of one class have only one capsule to share."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from capsule_core.experiments.contenders import outputs
from capsule_core.experiments.examples import pairs
from capsule_core.experiments.pair_measures import LONG, decode_each, mean, squared_error
from capsule_core.experiments.run_cache import RunCache
from capsule_core.formats.checkpoint import load_model

BIN = 5  # the width of a bar of the histograms, in squared error
_BINS = 24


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


def _histogram(errors: Tensor) -> tuple[float, ...]:
    bars = (errors.flatten() // BIN).long().clamp(max=_BINS - 1)
    return tuple((bars.bincount(minlength=_BINS) / len(bars)).tolist())
