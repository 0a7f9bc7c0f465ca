"""Directions in a capsule's space that make its digit thicker, more slanted or wider."""

import torch
from torch import Tensor

from capsule_core.analysis.shape import PROPERTIES

NAMED = ("thickness", "slant", "width")


def fit_directions(poses: Tensor, measures: Tensor) -> Tensor:
    """Real digits' capsules, (N, D), and their measures, (N, 6) -> one direction each, (3, D).

    This regresses the capsules on all the measures at once. A direction is then how real capsules
    differ when that measure is one standard deviation larger and the others stay as they are.
    """
    scores = (measures - measures.mean(dim=0)) / measures.std(dim=0).clamp(min=1e-6)
    slopes: Tensor = torch.linalg.pinv(scores) @ (poses - poses.mean(dim=0))  # (6, D)
    return slopes[[PROPERTIES.index(name) for name in NAMED]]
