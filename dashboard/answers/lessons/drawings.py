"""The lessons that are played out on drawings, with no trained model."""

from typing import Annotated, Literal

import torch
from pydantic import Field

from capsule_core.lessons import matrices, neuron, pooling, shapes
from capsule_core.lessons.face import elect
from capsule_core.lessons.matrices import Placement, apply
from capsule_core.squash import squash
from dashboard.live.request import Reply, Request, pixels
from dashboard.view import Iterations

Coordinate = Annotated[float, Field(ge=-360, le=360)]
Pose = tuple[Coordinate, Coordinate, Coordinate]


class Shapes(Request):
    kind = "shapes"

    def answer(self) -> Reply:
        return {"parts": shapes.PARTS, "wholes": shapes.WHOLES, "reach": pooling.REACH}


class _Parts(Request):
    lane = "pen"

    parts: Annotated[dict[Literal["eyes", "nose", "mouth"], Pose], Field(min_length=1)]

    def placements(self, turn: float = 0) -> dict[str, Placement]:
        whole = matrices.rotation(turn)
        return {
            name: Placement.of(whole @ Placement(*at).matrix) for name, at in self.parts.items()
        }


class Pooling(_Parts):
    kind = "pooling"

    turn: Coordinate = 0

    def answer(self) -> Reply:
        found = pooling.detect(self.placements(self.turn))
        return {
            "maps": [pixels(each.clamp(max=1)) for each in found.maps],
            "pooled": found.pooled,
            "peaks": found.peaks,
            "score": found.score,
            "threshold": pooling.THRESHOLD,
            "isFace": found.score >= pooling.THRESHOLD,
        }


class Face(_Parts):
    kind = "face"

    iterations: Iterations

    def answer(self) -> Reply:
        election = elect(self.placements(), self.iterations)
        routing = election.routing
        return {
            "predictions": election.predictions,
            "b": routing.b[-1],
            "c": routing.c[-1],
            "s": routing.s[-1].norm(dim=-1),
            "lengths": routing.lengths[-1],
        }


class Matrices(Request):
    kind = "matrices"
    lane = "slider"

    angle: Coordinate
    x: Coordinate
    y: Coordinate
    scale: Coordinate
    order: Literal["STR", "SRT", "TSR", "TRS", "RST", "RTS"]  # as written: the last acts first

    def answer(self) -> Reply:
        by_letter = {
            "R": matrices.rotation(self.angle),
            "T": matrices.translation(self.x, self.y),
            "S": matrices.scaling(self.scale),
        }
        product, stages = torch.eye(3), [shapes.LETTER]
        for letter in reversed(self.order):
            product = by_letter[letter] @ product
            stages.append(apply(product, shapes.LETTER))
        factors = [[letter, by_letter[letter]] for letter in self.order]
        return {"factors": factors, "product": product, "stages": stages}


class Camera(Request):
    kind = "camera"
    lane = "slider"

    azimuth: Coordinate
    elevation: Coordinate
    distance: Annotated[float, Field(ge=3, le=20)]

    def answer(self) -> Reply:
        pose = matrices.seen_from(self.azimuth, self.elevation, self.distance)
        *house, door = (
            matrices.project(apply(pose, line)) for line in (*shapes.HOUSE, shapes.DOOR)
        )
        return {"pose": pose, "house": house, "door": door}


class Neuron(Request):
    kind = "neuron"
    lane = "slider"

    x: Coordinate
    y: Coordinate

    def answer(self) -> Reply:
        both = neuron.neurons(self.x, self.y)
        lengths = torch.linspace(0, 5, 51)[:, None]
        return {
            **vars(both),
            "weights": neuron.WEIGHTS,
            "bias": neuron.BIAS,
            "sLength": both.s.norm(),
            "vLength": both.v.norm(),
            "curve": torch.cat([lengths, squash(lengths)], dim=1),
        }
