"""What the dimensions of an output capsule mean, found by decoding changed copies of it."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.analysis.shape import PROPERTIES, displacement, measure
from capsule_core.network import CapsNet

PAPER_RANGE = 0.25
SWEEP_STEPS = 11

# A dimension is named after a property only if it moves edges by this many pixels over its range,
# and by this many times as much as through any other property.
_NOTICEABLE, _MARGIN = 0.15, 1.3


@torch.no_grad()
def draw(model: CapsNet, vectors: Tensor, output: int | Tensor) -> Tensor:
    """Decode vectors, (B, D), as the given output's capsule: -> (B, 1, H, W)."""
    v = vectors[:, None].expand(-1, model.config.classes, -1)  # `decode` keeps one of the copies
    return model.decode(v, torch.as_tensor(output).expand(len(vectors)))


def perturb(vector: Tensor, offsets: Tensor, hold_length: bool = False) -> Tensor:
    """Add offsets, (…, D). Holding the length changes the pose and leaves the presence."""
    moved = vector + offsets
    return functional.normalize(moved, dim=-1) * vector.norm() if hold_length else moved


def sweep_offsets(ranges: Tensor) -> Tensor:
    """Each dimension's range, (D,) -> its steps from minus that to plus that, (D, 11)."""
    half = SWEEP_STEPS // 2
    return ranges[:, None] * torch.arange(-half, half + 1) / half


def sweep(
    model: CapsNet, vector: Tensor, output: int, offsets: Tensor, hold_length: bool = False
) -> Tensor:
    """The paper's figure 4: move one dimension at a time. (D, steps) -> (D, steps, H, W)."""
    moves = offsets[..., None] * torch.eye(len(vector))[:, None]  # (D, steps, D)
    images = draw(model, perturb(vector, moves, hold_length).flatten(0, 1), output)
    return images.view(*offsets.shape, *images.shape[2:])


@dataclass(frozen=True)
class Meaning:
    label: str  # one of "thickness", "slant", "width", "height", "position" and "mixed"
    effects: Tensor  # (6,) how far each of PROPERTIES moves an edge, in pixels, with its sign


def meanings(model: CapsNet, vector: Tensor, output: int) -> list[Meaning]:
    """Label each dimension by comparing the two ends of the paper's sweep."""
    ends = torch.tensor([-PAPER_RANGE, PAPER_RANGE]).expand(len(vector), 2)
    low, high = (measure(end[:, None]) for end in sweep(model, vector, output, ends).unbind(1))
    reference = measure(draw(model, vector[None], output))[0]
    return [Meaning(label(effects), effects) for effects in displacement(high - low, reference)]


def label(effects: Tensor) -> str:
    names = (*PROPERTIES[:-2], "position")
    sizes = torch.cat([effects[:-2].abs(), effects[-2:].norm()[None]])
    (first, second), (winner, _) = sizes.topk(2)
    return names[int(winner)] if first >= max(_NOTICEABLE, _MARGIN * second) else "mixed"


def morph(start: Tensor, end: Tensor, amounts: Tensor) -> Tensor:
    """(N,) -> (N, D). The length blends on its own, or it would sag halfway and fade the digit."""
    amounts = amounts[:, None]
    direction = functional.normalize(torch.lerp(start, end, amounts), dim=-1)
    return direction * torch.lerp(start.norm(), end.norm(), amounts)
