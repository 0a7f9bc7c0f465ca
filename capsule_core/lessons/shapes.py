"""The outlines that the lessons draw, each a list of polylines."""

import torch
from torch import Tensor

from capsule_core.lessons.matrices import Placement

Outline = list[Tensor]


def _arc(x: float, y: float, width: float, height: float, start: float, end: float) -> Tensor:
    angles = torch.linspace(start, end, 17).deg2rad()
    return torch.stack([x + width * angles.cos(), y + height * angles.sin()], dim=1)


PARTS: dict[str, Outline] = {
    "eyes": [_arc(x, 0, 2.8, 1.7, 0, 360) for x in (-5.5, 5.5)],
    "nose": [torch.tensor([[0, 3.5], [-2.8, -2.5], [2.8, -2.5], [0, 3.5]])],
    "mouth": [torch.cat([_arc(0, 2, 7.5, 4.5, 180, 360), torch.tensor([[-7.5, 2.0]])])],
}

# Where each whole has its parts, in its own frame. The boat's are portholes, a sail and a hull.
WHOLES: dict[str, dict[str, Placement]] = {
    "face": {"eyes": Placement(0, 7), "nose": Placement(0, 0), "mouth": Placement(0, -8)},
    "boat": {
        "eyes": Placement(-14, 9, 150),
        "nose": Placement(3, 4, -90),
        "mouth": Placement(0, -3),
    },
}

# An F: no turn or flip of it looks like another.
LETTER = torch.tensor(
    [
        [0, 0, 1.4, 1.4, 0.4, 0.4, 1.1, 1.1, 0.4, 0.4, 0],
        [0, 2, 2.0, 1.6, 1.6, 1.2, 1.2, 0.8, 0.8, 0.0, 0],
    ]
).T

_GABLE = torch.tensor([[-1, -0.9], [1, -0.9], [1, 0.4], [0, 1.2], [-1, 0.4], [-1, -0.9]])
_ENDS = [torch.cat([_GABLE, torch.full((len(_GABLE), 1), z)], dim=1) for z in (1.2, -1.2)]
HOUSE: Outline = [*_ENDS, *torch.stack(_ENDS, dim=1)[:-1]]
DOOR = torch.tensor([[-0.3, -0.9, 1.2], [-0.3, 0.1, 1.2], [0.3, 0.1, 1.2], [0.3, -0.9, 1.2]])
