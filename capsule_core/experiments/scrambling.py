"""Claim 2: capsules notice when the right parts are in the wrong places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from capsule_core.data.labelled import Labelled
from capsule_core.experiments.arms import Seeds, on_singles
from capsule_core.experiments.contenders import WITH_PARTS, Kind, Reader, lengths
from capsule_core.experiments.examples import singles
from capsule_core.experiments.run_cache import RunCache

CUTS = (2, 3, 4)  # tiles along each side


@dataclass(frozen=True)
class Scrambling:
    test_images: int
    cuts: tuple[int, ...]
    auroc: dict[Kind, tuple[Seeds, ...]]  # for each cut


def scramble(image: Tensor, cuts: int, random: np.random.Generator) -> Tensor:
    """Cut the ink's bounding box into cuts × cuts tiles, and move every one: (1, H, W).

    The ink stays in its box, so that a network cannot tell by where the ink lies on the canvas.
    """
    rows, columns = (_span(image[0].amax(dim=other) > 0, cuts) for other in (1, 0))
    box = image[0, rows, columns]
    tiles = box.reshape(cuts, len(box) // cuts, cuts, -1).transpose(1, 2).flatten(0, 1)
    order = np.arange(cuts**2)
    while (order == np.arange(cuts**2)).any():
        random.shuffle(order)
    moved = tiles[torch.from_numpy(order).view(cuts, cuts)].transpose(1, 2)
    scrambled = image.clone()
    scrambled[0, rows, columns] = moved.reshape(box.shape)
    return scrambled


def _span(inked: Tensor, cuts: int) -> slice:
    """From the first inked pixel to the last, widened until it divides into equal tiles."""
    places = inked.nonzero()[:, 0].tolist() or [0]
    extent = places[-1] - places[0] + 1
    length = min(extent + -extent % cuts, len(inked) - len(inked) % cuts)
    start = min(max(places[0] - (length - extent) // 2, 0), len(inked) - length)
    return slice(start, start + length)


def score(network: Reader, images: Tensor) -> Tensor:
    """How sure a network is that it sees any digit: its longest vector."""
    return lengths(network, images).amax(dim=-1)


def auroc(whole: Tensor, scrambled: Tensor) -> float:
    """The chance that a whole digit outscores a scrambled one. A tie counts half."""
    return float((whole[:, None] - scrambled).sign().double().mean() + 1) / 2


def measure(cache: RunCache) -> Scrambling:
    networks = {kind: on_singles(cache, kind).networks() for kind in WITH_PARTS}
    return tested(cache, networks, cache.curve_images())


def tested(
    cache: RunCache, networks: Mapping[Kind, Sequence[Reader]], digits: Labelled
) -> Scrambling:
    whole = singles(digits, cache.plan.singles.config.image_size).images
    random = np.random.default_rng(0)
    scrambled = [torch.stack([scramble(image, cuts, random) for image in whole]) for cuts in CUTS]
    areas: dict[Kind, tuple[Seeds, ...]] = {}
    for kind, seeds in networks.items():
        by_seed = []
        for network in cache.each(f"testing {kind}", seeds):
            scores = score(network, whole)
            by_seed.append([auroc(scores, score(network, images)) for images in scrambled])
        areas[kind] = tuple(zip(*by_seed, strict=True))
    return Scrambling(len(whole), CUTS, areas)
