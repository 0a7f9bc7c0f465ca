"""The Agreement page's prepared digits. Each is the best of the validation digits by one rule."""

import base64
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from capsule_core.data.labelled import Labelled
from capsule_core.experiments.scrambling import scramble
from capsule_core.network import CapsNet
from capsule_core.training.voting import support, voters_for_half, votes_for

CaseName = Literal["clear", "ambiguous", "scrambled", "overturned"]

SHORT = 0.15  # a rival that is no longer than this has plainly lost
CUTS = 3  # tiles along each side of the scrambled digit
SHUFFLES = 20
_BATCH = 250


@dataclass(frozen=True)
class Case:
    pixels: str  # the image's bytes, row by row, in base 64
    index: int  # among the validation digits
    label: int  # the data's own; for a scrambled digit, that of the whole one
    winner: int
    # The runner-up. Where routing overturns the answer, the winner of the first iteration.
    rival: int

    @property
    def image(self) -> Tensor:
        """(1, H, W), float32 in [0, 1]."""
        flat = torch.tensor(list(base64.b64decode(self.pixels)))
        return flat.view(1, math.isqrt(len(flat)), -1) / 255


@torch.no_grad()
def choose_cases(model: CapsNet, data: Labelled) -> dict[CaseName, Case]:
    u = torch.cat([model.primary_capsules(batch) for batch in torch.split(data.images, _BATCH)])
    v, c = model.outputs(u)
    first, last = model.outputs(u, iterations=1)[0].norm(dim=-1), v.norm(dim=-1)
    (winners, runners_up), second = last.topk(2).indices.T, last.topk(2).values[:, 1]
    every, early_winners = torch.arange(len(data)), first.argmax(dim=1)
    is_right = winners == data.labels
    cases: dict[CaseName, Case] = {}

    def choose(name: CaseName, qualifies: Tensor, score: Tensor, rivals: Tensor) -> None:
        if qualifies.any():
            n = int(score.where(qualifies, -math.inf).argmax())
            label, winner, rival = (int(each[n]) for each in (data.labels, winners, rivals))
            cases[name] = Case(_encoded(data.images[n]), n, label, winner, rival)

    # Clear: the most voters share the support, and among equals the best drawn. A 1 has few parts.
    voters = voters_for_half(support(votes_for(model, u, winners), c, v, winners))
    error = (model.decode(v) - data.images).square().mean(dim=(1, 2, 3))  # under 1
    choose("clear", is_right & (data.labels != 1) & (second < SHORT), voters - error, runners_up)

    # Ambiguous: the longest runner-up.
    choose("ambiguous", is_right, second, runners_up)

    # Overturned: the label trails a wrong digit at first and leads at last, both by the most.
    behind = first[every, early_winners] - first[every, data.labels]
    ahead = last[every, data.labels] - second
    choose("overturned", is_right & (behind > 0), torch.minimum(behind, ahead), early_winners)

    if "clear" in cases:
        cases["scrambled"] = _scrambled(model, cases["clear"])
    return cases


def _scrambled(model: CapsNet, whole: Case) -> Case:
    """Of a few shuffles of its tiles, the one whose longest capsule is shortest."""
    random = np.random.default_rng(0)
    images = torch.stack([scramble(whole.image, CUTS, random) for _ in range(SHUFFLES)])
    lengths = model(images).norm(dim=-1)
    n = int(lengths.amax(dim=1).argmin())
    winner, rival = lengths[n].topk(2).indices.tolist()
    return Case(_encoded(images[n]), whole.index, whole.label, winner, rival)


def _encoded(image: Tensor) -> str:
    return base64.b64encode((255 * image).round().byte().numpy().tobytes()).decode()
