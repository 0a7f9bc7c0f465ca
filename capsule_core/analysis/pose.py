"""Decoding an output capsule, and how the real capsules of a class vary."""

from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.analysis.shape import PROPERTIES, measure
from capsule_core.formats.survey import Survey
from capsule_core.model.network import CapsNet

NAMED = ("thickness", "slant", "width")


@dataclass(frozen=True)
class RealPoses:
    count: int
    spread: Tensor  # (D,) standard deviations
    directions: Tensor  # (3, D), in the order of NAMED


@torch.no_grad()
def draw(model: CapsNet, vectors: Tensor, output: int | Tensor) -> Tensor:
    """Decode vectors, (B, D), as the given output's capsule: -> (B, 1, H, W)."""
    v = vectors[:, None].expand(-1, model.config.classes, -1)  # `decode` keeps one of the copies
    return model.decode(v, torch.as_tensor(output).expand(vectors.shape[0]))


def real_poses(model: CapsNet, survey: Survey, output: int) -> RealPoses | None:
    """None where the survey has too few images of the class to tell."""
    poses = survey.poses[survey.pose_labels == output]
    if len(poses) <= 2 * len(PROPERTIES):
        return None
    measures = measure(draw(model, poses, output))
    return RealPoses(len(poses), poses.std(0), fit_directions(poses, measures))


def fit_directions(poses: Tensor, measures: Tensor) -> Tensor:
    """Real digits' capsules, (N, D), and their measures, (N, 6) -> one direction each, (3, D).

    This regresses the capsules on all the measures at once. A direction is then how real capsules
    differ when that measure is one standard deviation larger and the others stay as they are.
    """
    scores = (measures - measures.mean(dim=0)) / measures.std(dim=0).clamp(min=1e-6)
    slopes: Tensor = torch.linalg.pinv(scores) @ (poses - poses.mean(dim=0))  # (6, D)
    return slopes[[PROPERTIES.index(name) for name in NAMED]]
