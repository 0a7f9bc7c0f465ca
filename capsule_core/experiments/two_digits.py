"""What a CapsNet makes of two digits laid over each other."""

from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.analysis import single
from capsule_core.analysis.places import on_grid
from capsule_core.analysis.voters import contributions
from capsule_core.experiments.examples import overlay, placed
from capsule_core.experiments.pair_measures import decode_each
from capsule_core.network import CapsNet


@dataclass(frozen=True)
class TwoDigits:
    parts: Tensor  # (2, 1, H, W): each digit alone, in its place
    image: Tensor  # (1, H, W)
    lengths: Tensor  # (J,)
    answer: Tensor  # (2,): the two longest capsules, the first digit's first
    decoded: Tensor  # (2, 1, H, W)
    support: Tensor  # (2, rows, columns): what each cell's voters add to those two capsules


def read_two(network: CapsNet, first: Tensor, second: Tensor, x: int, y: int) -> TwoDigits:
    """The second digit lies ``x`` pixels right of the first and ``y`` below it."""
    size = network.config.image_size
    # Each goes half the way, so that both stay where digits lay in training.
    parts = torch.stack(
        [placed(first, size, -(x // 2), -(y // 2)), placed(second, size, x - x // 2, y - y // 2)]
    )
    image = overlay(parts)
    routing = single(network.trace(image[None]), 0)
    answer = routing.lengths[-1].topk(2).indices
    decoded = decode_each(network, routing.v[-1:], answer[None])[0]
    # Otherwise the two would swap colours whenever one grew longer than the other.
    if (decoded * parts.flip(0)).sum() > (decoded * parts).sum():
        answer, decoded = answer.flip(0), decoded.flip(0)
    support = [
        on_grid(network.config, each).sum(dim=0) for each in contributions(routing).T[answer]
    ]
    return TwoDigits(parts, image, routing.lengths[-1], answer, decoded, torch.stack(support))
