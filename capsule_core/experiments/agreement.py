"""What the Agreement page promises, measured on validation digits with the network of parts.

Voters are ranked by their support for the winner on the unchanged digit. "The answer holds" means
that the same class still has the longest capsule.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pydantic
import torch
from torch import Tensor

from capsule_core.analysis.shape import PROPERTIES
from capsule_core.analysis.shape import measure as measure_shape
from capsule_core.analysis.transforms import thickened, warp
from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError
from capsule_core.experiments.agreement_cases import Case, CaseName, choose_cases, primary_capsules
from capsule_core.experiments.pair_measures import mean
from capsule_core.experiments.results import read_json, write_json
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.model.network import CapsNet
from capsule_core.training.voting import STRONGEST, guess, support, votes_for

MISLED_COUNTS = (1, 2, 4, 6, 8, 12)
SHEAR = 0.3
THICKENING = 1  # pixels
SOME_INK = 10  # a window with less than this many pixels' worth is hardly a part

WrongPart = Literal["turned", "other_digit"]
PoseChange = Literal["slant_right", "slant_left", "thicken"]


@dataclass(frozen=True)
class Outlier:
    """The strongest voter alone is given a wrong part."""

    coupling_before: float  # its c_ij to the winner in the last iteration; the median
    coupling_after: float
    fell: float  # the share of digits in which that coupling fell
    held: float  # the share in which the answer held


@dataclass(frozen=True)
class ManyWrongParts:
    """The strongest voters are all given their windows of one digit of another class."""

    voters: tuple[int, ...]
    held: tuple[float, ...]  # the share of answers that hold, for each number of voters
    gives_way_at: int  # the fewest such voters that change the answer; the median


@dataclass(frozen=True)
class Agreement:
    model: str  # the hash of the weights that were measured
    digits: int
    one_wrong_part: dict[WrongPart, Outlier]
    many_wrong_parts: ManyWrongParts
    strong_voters: int
    # The share of the strong voters' decoded guesses that change the way that the digit did.
    equivariance: dict[PoseChange, float]
    cases: dict[CaseName, Case]  # one that no digit qualifies for is left out


class Reading(NamedTuple):
    u: Tensor  # (N, I, K)
    c: Tensor  # (N, I, J)
    winners: Tensor  # (N,)
    ranking: Tensor  # (N, I)  the voters, strongest first


@torch.no_grad()
def measure(model: CapsNet, data: Labelled) -> Agreement:
    images, random = data.images, np.random.default_rng(0)
    reading = read(model, images)
    windows, every = model.windows.cut(images), torch.arange(len(data))
    strongest = reading.ranking[:, 0]
    has_ink = windows.sum(dim=(2, 3)) >= SOME_INK  # (N, I)

    def others(n: int) -> Tensor:
        return (data.labels != data.labels[n]) & (data.labels != reading.winners[n])

    lenders = [_one_of(others(n) & has_ink[:, strongest[n]], random) for n in range(len(data))]
    wrong: dict[WrongPart, Tensor] = {
        "turned": torch.rot90(windows[every, strongest], dims=(1, 2)),
        "other_digit": windows[lenders, strongest],
    }
    donors = [_one_of(others(n), random) for n in range(len(data))]
    return Agreement(
        model=weights_hash(model),
        digits=len(data),
        one_wrong_part={name: outlier(model, reading, parts) for name, parts in wrong.items()},
        many_wrong_parts=many_wrong_parts(model, reading, reading.u[donors]),
        strong_voters=STRONGEST,
        equivariance=equivariance(model, reading, images),
        cases=choose_cases(model, data),
    )


def read(model: CapsNet, images: Tensor) -> Reading:
    u = primary_capsules(model, images)
    v, c = model.outputs(u)
    winners = v.norm(dim=-1).argmax(dim=1)
    supports = support(votes_for(model, u, winners), c, v, winners)
    return Reading(u, c, winners, supports.argsort(dim=1, descending=True, stable=True))


def outlier(model: CapsNet, reading: Reading, parts: Tensor) -> Outlier:
    """As ``what_if.misled`` does it, but with each image's own voter. ``parts`` is (N, h, w)."""
    every, voters = torch.arange(len(parts)), reading.ranking[:, 0]
    u = reading.u.clone()
    u[every, voters] = model.encode(parts[:, None])[:, 0]
    v, c = model.outputs(u)
    before, after = (each[every, voters, reading.winners] for each in (reading.c, c))
    held = v.norm(dim=-1).argmax(dim=1) == reading.winners
    return Outlier(float(before.median()), float(after.median()), mean(after < before), mean(held))


def many_wrong_parts(model: CapsNet, reading: Reading, wrong_u: Tensor) -> ManyWrongParts:
    """A voter sees nothing but its window, so another digit's part gives that digit's u."""
    ranks = reading.ranking.argsort(dim=1)[..., None]  # (N, I, 1)
    columns = []
    for count in range(ranks.shape[1] + 1):
        v, _ = model.outputs(torch.where(ranks < count, wrong_u, reading.u))
        columns.append(v.norm(dim=-1).argmax(dim=1) == reading.winners)
    holds = torch.stack(columns, dim=1)  # (N, I + 1), by the number of misled voters
    return ManyWrongParts(
        voters=MISLED_COUNTS,
        held=tuple(mean(holds[:, count]) for count in MISLED_COUNTS),
        gives_way_at=int(holds.cumprod(dim=1).sum(dim=1).median()),
    )


def equivariance(model: CapsNet, reading: Reading, images: Tensor) -> dict[PoseChange, float]:
    """The same voters' guesses for the same class are compared, before and after the change."""

    def shapes(u: Tensor) -> Tensor:
        u_hat = votes_for(model, u, reading.winners)
        votes = u_hat[torch.arange(len(u))[:, None], reading.ranking[:, :STRONGEST]]
        guesses = (guess(model, vote, reading.winners) for vote in votes.unbind(dim=1))
        return torch.stack([measure_shape(each) for each in guesses])  # (8, N, 6)

    def share(changed: Tensor, name: str, sign: int) -> float:
        moved = shapes(primary_capsules(model, changed)) - before
        return mean(sign * moved[..., PROPERTIES.index(name)] > 0)

    before = shapes(reading.u)
    thicker = thickened(images, THICKENING)
    return {
        "slant_right": share(warp(images, shear=SHEAR), "slant", 1),
        "slant_left": share(warp(images, shear=-SHEAR), "slant", -1),
        "thicken": share(thicker, "thickness", 1),
    }


def _one_of(allowed: Tensor, random: np.random.Generator) -> int:
    if not allowed.any():
        raise InputError(
            "too_little_data", "There are too few validation digits to take wrong parts from."
        )
    return int(random.choice(allowed.numpy().nonzero()[0]))


def write_agreement(path: Path, agreement: Agreement) -> None:
    write_json(path, asdict(agreement))


def read_agreement(path: Path) -> Agreement:
    return read_json(path, pydantic.TypeAdapter(Agreement).validate_python)
