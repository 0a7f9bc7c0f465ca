"""Claim 5: two digits of one class have only one capsule to share."""

from dataclasses import dataclass

import numpy as np
import torch

from capsule_core.experiments.contenders import outputs
from capsule_core.experiments.examples import pairs
from capsule_core.experiments.pair_measures import LONG, decode_each, mean, squared_error
from capsule_core.experiments.run_cache import RunCache


@dataclass(frozen=True)
class Crowding:
    test_pairs: int
    # Of a digit against its class's decoded capsule, summed over pixels.
    same_class_error: float
    different_class_error: float
    named: float  # the share of same-class pairs whose longest capsule is that class
    imagined: float  # the share in which the capsule of an absent class is long


def measure(cache: RunCache) -> Crowding:
    network, first = cache.trained(cache.shipped_pair_job()), cache.curve_images()
    size, random = network.config.image_size, np.random.default_rng(2)
    different, same = (pairs(first, cache.test, size, random, twins) for twins in (False, True))
    v_different, v_same = outputs(network, different.images), outputs(network, same.images)
    lengths, label = v_same.norm(dim=-1), same.labels[:, :1]
    return Crowding(
        test_pairs=len(first),
        same_class_error=mean(squared_error(decode_each(network, v_same, same.labels), same.parts)),
        different_class_error=mean(
            squared_error(decode_each(network, v_different, different.labels), different.parts)
        ),
        named=mean(lengths.argmax(dim=1, keepdim=True) == label),
        imagined=mean(torch.scatter(lengths, 1, label, 0.0).amax(dim=1) > LONG),
    )
