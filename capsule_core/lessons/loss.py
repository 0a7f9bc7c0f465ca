"""The losses, for lengths that the user chooses."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.analysis.pose import draw
from capsule_core.losses import margin_loss
from capsule_core.network import CapsNet


@dataclass(frozen=True)
class Margins:
    m_plus: float = 0.9
    m_minus: float = 0.1
    lam: float = 0.5


def margin_terms(lengths: Tensor, present: Tensor, margins: Margins) -> Tensor:
    """Each class's own part of the margin loss: (J,) -> (J,)."""
    one_by_one = zip(lengths.view(-1, 1, 1, 1), present.view(-1, 1, 1), strict=True)
    return torch.stack([margin_loss(v, T, **vars(margins)) for v, T in one_by_one])


def cross_entropy(lengths: Tensor, present: Tensor) -> Tensor:
    """With the lengths scaled to sum to 1, and the truth split evenly among the present classes."""
    shares = functional.normalize(lengths, p=1, dim=0)[present]
    return -shares.log().mean()


def decode_present(model: CapsNet, v: Tensor, lengths: Tensor, present: Tensor) -> Tensor:
    """Each present class decoded alone from v, (J, D), at its chosen length, then overlaid."""
    vectors = functional.normalize(v, dim=-1) * lengths[:, None]
    return draw(model, vectors[present], present.nonzero()[:, 0]).sum(dim=0).clamp(max=1)
