"""Claim 4: capsules find two overlapping digits, and draw each one alone (MultiMNIST)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from capsule_core.data.labelled import Labelled
from capsule_core.experiments.arms import on_pairs
from capsule_core.experiments.cnn import encoder_size
from capsule_core.experiments.contenders import KINDS, Kind, Network, outputs
from capsule_core.experiments.examples import Examples, found, pairs
from capsule_core.experiments.job import subset
from capsule_core.experiments.pair_measures import LONG, decode_each, mean, squared_error
from capsule_core.experiments.run_cache import RunCache
from capsule_core.experiments.tuning import Tuning
from capsule_core.formats.checkpoint import load_model, weights_hash

_CHUNK = 500


@dataclass(frozen=True)
class PairScores:
    parameters: int  # without the decoder
    digit_error: float  # the share of digits that are not among the two longest capsules
    pair_error: float  # the share of images with either digit missed
    both_long: float  # the share of images in which both true capsules are long
    separated: float  # the share of decoded digits nearer to their own digit than to the other
    reconstruction_error: float  # of one digit, summed over pixels


@dataclass(frozen=True)
class Overlap:
    test_pairs: int
    scores: dict[Kind, tuple[PairScores, ...]]  # for each seed
    tunings: dict[Kind, Tuning]
    shipped: PairScores  # of the larger model `overlap`, which has no rival
    shipped_hash: str
    samples: tuple[str, ...]  # a test digit of each class for the page, as bytes in hexadecimal


def measure(cache: RunCache) -> Overlap:
    arms, model = {kind: on_pairs(cache, kind) for kind in KINDS}, load_model("overlap")
    chosen = subset(cache.test, cache.plan.pairs.config.classes, seed=0)
    samples = tuple(each.numpy().tobytes().hex() for each in chosen.pixels[chosen.labels.argsort()])
    return Overlap(
        test_pairs=cache.plan.pairs.partners * len(cache.test),
        scores={
            kind: tuple(_scores(cache, kind, network) for network in arm.networks())
            for kind, arm in arms.items()
        },
        tunings={kind: arm.tuning() for kind, arm in arms.items()},
        shipped=_scores(cache, "overlap", model),
        shipped_hash=weights_hash(model),
        samples=samples,
    )


def pairs_within(cache: RunCache, data: Labelled, title: str) -> Iterator[Examples]:
    """Each digit with partners from the same split. Every call gives the same pairs."""
    plan, random = cache.plan.pairs, np.random.default_rng(1)
    for start in cache.each(title, [*range(0, len(data), _CHUNK)] * plan.partners):
        yield pairs(data[start : start + _CHUNK], data, plan.config.image_size, random)


def _scores(cache: RunCache, name: str, network: Network) -> PairScores:
    rows = []
    for test in pairs_within(cache, cache.test, f"testing {name} on pairs"):
        v = outputs(network, test.images)
        lengths = v.norm(dim=-1)
        # The true capsules are decoded, so that drawing is measured apart from naming.
        decoded = decode_each(network, v, test.labels)
        own, other = (squared_error(decoded, parts) for parts in (test.parts, test.parts.flip(1)))
        rows.append((found(lengths, test.labels), lengths.gather(1, test.labels), own, other))
    hits, true_lengths, own, other = map(torch.cat, zip(*rows, strict=True))
    return PairScores(
        parameters=encoder_size(network),
        digit_error=mean(~hits),
        pair_error=mean(~hits.all(dim=1)),
        both_long=mean((true_lengths > LONG).all(dim=1)),
        separated=mean(own < other),
        reconstruction_error=mean(own),
    )
