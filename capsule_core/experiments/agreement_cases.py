"""The Agreement page's prepared digits. Each is the best of the validation digits by one rule."""

import base64
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from capsule_core.analysis.transforms import warp
from capsule_core.data.labelled import Labelled
from capsule_core.experiments.scrambling import scramble
from capsule_core.model.network import CapsNet
from capsule_core.training.voting import support, voters_for_half, votes_for

CaseName = Literal["clear", "ambiguous", "scrambled", "overturned"]

SHORT = 0.15  # a rival that is no longer than this has plainly lost
CUTS = 3  # tiles along each side of the scrambled digit
SHUFFLES = 200
# Routing overturns very few digits as they are written, and those only just. So it is tried on
# tilted copies as well.
TILTS = (0, -20, -10, 10, 20)  # degrees, anticlockwise
_BATCH = 250


@dataclass(frozen=True)
class Case:
    pixels: str  # the image's bytes, row by row, in base 64
    index: int  # among the validation digits
    label: int  # the data's own; for a scrambled digit, that of the whole one
    winner: int
    # The runner-up. Where routing overturns the answer, the winner of the first iteration.
    rival: int
    tilt: int = 0  # degrees by which the digit was turned, anticlockwise

    @property
    def image(self) -> Tensor:
        """(1, H, W), float32 in [0, 1]."""
        flat = torch.tensor(list(base64.b64decode(self.pixels)))
        return flat.view(1, math.isqrt(len(flat)), -1) / 255


@torch.no_grad()
def choose_cases(model: CapsNet, data: Labelled) -> dict[CaseName, Case]:
    u = primary_capsules(model, data.images)
    v, c = model.outputs(u)
    longest = v.norm(dim=-1).topk(2)
    (first, second), (winners, runners_up) = longest.values.T, longest.indices.T
    is_right = winners == data.labels
    cases: dict[CaseName, Case] = {}

    def choose(name: CaseName, qualifies: Tensor, score: Tensor) -> None:
        if qualifies.any():
            n = int(score.where(qualifies, -math.inf).argmax())
            label, rival = int(data.labels[n]), int(runners_up[n])
            cases[name] = Case(_encoded(data.images[n]), n, label, label, rival)

    # Clear: many voters share the support, and the winner draws the digit far better than the
    # runner-up does. A 0 and a 1 are left out, because their parts all look alike.
    voters = voters_for_half(support(votes_for(model, u, winners), c, v, winners))
    own, other = (
        (model.decode(v, each) - data.images).square().sum(dim=(1, 2, 3))
        for each in (winners, runners_up)
    )
    is_clear = is_right & (data.labels > 1) & (second < SHORT) & (voters > voters.median())
    choose("clear", is_clear, other / own)
    # Ambiguous: the runner-up is long, and close behind.
    choose("ambiguous", is_right, second - (first - second))
    if "clear" in cases:
        cases["scrambled"] = _scrambled(model, cases["clear"])
    margin, case = max((_overturned(model, data, tilt) for tilt in TILTS), key=lambda each: each[0])
    if margin > 0:
        cases["overturned"] = case
    return cases


def primary_capsules(model: CapsNet, images: Tensor) -> Tensor:
    return torch.cat([model.primary_capsules(batch) for batch in torch.split(images, _BATCH)])


def _overturned(model: CapsNet, data: Labelled, tilt: int) -> tuple[float, Case]:
    """The label trails a wrong digit at first and leads at last. The lesser margin counts."""
    images = (255 * warp(data.images, rotation=tilt)).round() / 255
    u, labels = primary_capsules(model, images), data.labels[:, None]

    def lead(iterations: int | None) -> tuple[Tensor, Tensor]:
        lengths = model.outputs(u, iterations)[0].norm(dim=-1)
        best_other, rivals = lengths.scatter(1, labels, 0).max(dim=1)
        return lengths.gather(1, labels)[:, 0] - best_other, rivals

    (at_first, rivals), (at_last, _) = lead(1), lead(None)
    margins = torch.minimum(-at_first, at_last)
    n = int(margins.argmax())
    label = int(data.labels[n])
    return float(margins[n]), Case(_encoded(images[n]), n, label, label, int(rivals[n]), tilt)


def _scrambled(model: CapsNet, whole: Case) -> Case:
    """Of many shuffles of its tiles, the one whose longest capsule is shortest."""
    random = np.random.default_rng(0)
    images = torch.stack([scramble(whole.image, CUTS, random) for _ in range(SHUFFLES)])
    lengths = model(images).norm(dim=-1)
    n = int(lengths.amax(dim=1).argmin())
    winner, rival = lengths[n].topk(2).indices.tolist()
    return Case(_encoded(images[n]), whole.index, whole.label, winner, rival)


def _encoded(image: Tensor) -> str:
    return base64.b64encode((255 * image).round().byte().numpy().tobytes()).decode()
