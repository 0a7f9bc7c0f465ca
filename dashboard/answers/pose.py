"""The pose page's requests."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from capsule_core import InputError
from capsule_core.analysis import pose
from capsule_core.analysis.directions import fit_directions
from capsule_core.analysis.shape import PROPERTIES, measure
from capsule_core.analysis.transforms import Transform, transform
from dashboard.answers.capsule import AboutCapsule
from dashboard.figures import equivariance, sweep
from dashboard.figures.style import Style
from dashboard.library import Model
from dashboard.live.request import Reply, Request, download, pixels, within
from dashboard.view import Axis, Change, Fraction, Index, Source, SweepRange

SPREADS = 3  # a sweep scaled to real digits runs this many standard deviations each way
_MORPH_FRAMES = 9
_CURVE_POINTS = 17


@dataclass(frozen=True)
class RealPoses:
    count: int
    spread: Tensor  # (D,)
    directions: Tensor  # (3, D)


_real_poses: dict[tuple[str, int], RealPoses] = {}


def real_poses(model: Model, output: int) -> RealPoses | None:
    """How real images of a class vary, if the model's survey has enough of them to tell."""
    key, survey = (model.hash, output), model.survey
    if key not in _real_poses and survey:
        poses = survey.poses[survey.pose_labels == output]
        if len(poses) > 2 * len(PROPERTIES):
            measures = measure(pose.draw(model.network, poses, output))
            _real_poses[key] = RealPoses(len(poses), poses.std(0), fit_directions(poses, measures))
    return _real_poses.get(key)


class Meanings(AboutCapsule):
    kind = "meanings"

    def answer(self) -> Reply:
        return {
            "meanings": pose.meanings(self.chosen.network, self.capsule(), self.output),
            "real": real_poses(self.chosen, self.output),
        }


class Sweep(AboutCapsule):
    kind = "sweep"

    sweep_range: SweepRange = pose.PAPER_RANGE
    by_spread: bool = False
    file: Literal["png", "gif"] | None = None

    def answer(self) -> Reply:
        vector = self.capsule()
        real = real_poses(self.chosen, self.output) if self.by_spread else None
        ranges = SPREADS * real.spread if real else torch.full_like(vector, self.sweep_range)
        offsets = pose.sweep_offsets(ranges)
        images = pose.sweep(self.chosen.network, vector, self.output, offsets, self.hold_length)
        if self.file == "png":
            return download("sweep.png", sweep.sheet(images, offsets))
        if self.file == "gif":
            return download("sweep.gif", sweep.animation(images))
        return {"offsets": offsets, "images": [list(map(pixels, row)) for row in images]}


class Morph(AboutCapsule):
    """From the pinned digit to the current one, through the same capsule."""

    kind = "morph"
    lane = "pen"

    pinned: Source
    blend: Fraction = 0.5

    def answer(self) -> Reply:
        network, end = self.chosen.network, self.capsule()
        image = self.pinned.input_for(network.config)
        v = network(image[None])[0]
        amounts = torch.cat([torch.tensor([self.blend]), torch.linspace(0, 1, _MORPH_FRAMES)])
        vectors = pose.morph(v[self.output], end, amounts)
        now, *frames = map(pixels, pose.draw(network, vectors, self.output))
        return {
            "pinnedWinner": v.norm(dim=-1).argmax(),
            "now": now,
            "vector": vectors[0],
            "frames": frames,
        }


class _Transformed(Request):
    source: Source
    output: Index
    change: Change = Change()

    def run(self, *changes: Change) -> tuple[Tensor, Tensor]:
        """The changed images and their capsules. The first is the digit as it is."""
        network = self.chosen.network
        within(self.output, network.config.classes, "class")
        image = self.source.input_for(network.config)
        moved = [transform(image, Transform(**each.model_dump())) for each in changes]
        images = torch.stack([image, *moved])
        return images, network(images)


class Equivariance(_Transformed):
    kind = "equivariance"
    lane = "pen"

    def answer(self) -> Reply:
        images, v = self.run(self.change)
        if not images[1].any():
            raise InputError("no_ink", "There is no ink: the image is blank.")
        before, after = v[:, self.output]
        return {
            "image": pixels(images[1]),
            "decoded": pixels(pose.draw(self.chosen.network, after[None], self.output)),
            "before": before,
            "after": after,
            "lengths": v[:, self.output].norm(dim=-1),
            "turn": torch.cosine_similarity(before, after, dim=0).clamp(-1, 1).acos().rad2deg(),
            "winner": v[1].norm(dim=-1).argmax(),
        }


class EquivarianceCurve(_Transformed):
    """One control from end to end, with the others where they are."""

    kind = "equivarianceCurve"

    axis: Axis

    def answer(self) -> Reply:
        values = torch.linspace(*Change.bounds(self.axis), _CURVE_POINTS)
        _, v = self.run(*(self.change.model_copy(update={self.axis: x}) for x in values.tolist()))
        style = Style(self.language, self.theme, self.chosen.network.config.class_names)
        return {
            "lengths": equivariance.lengths(style, self.axis, values, v[1:], self.output),
            "pose": equivariance.pose(style, self.axis, values, (v[1:] - v[0])[:, self.output]),
        }
