"""Everything that decides what a page shows. The browser holds it, and a link carries it."""

import base64
import math
from typing import Annotated, Literal, Self

import torch
from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel
from torch import Tensor

from capsule_core import CapsNetConfig, InputError, render_strokes
from capsule_core.config import MOST_ITERATIONS
from capsule_core.ink.padding import fitted

MAX_POINTS = 5000
MAX_ITERATIONS = 10
MAX_SIDE = 256  # of an image, in pixels

Index = Annotated[int, Field(ge=0, lt=2**20)]
Iterations = Annotated[int, Field(ge=1, le=MAX_ITERATIONS)]
Iteration = Annotated[int, Field(ge=0, lt=MOST_ITERATIONS)]  # home steps through a model's own
Line = Literal[2, 4, 5, 6, 7]
Number = Annotated[float, Field(ge=-1e6, le=1e6)]
Vector = Annotated[list[Annotated[float, Field(ge=-10, le=10)]], Field(max_length=256)]
Name = Annotated[str, Field(max_length=255)]
SweepRange = Annotated[float, Field(ge=0.05, le=0.5)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Axis = Literal["rotation", "x", "y", "scale", "thickness"]
Arrangement = Literal["strongest", "type", "position"]


class Message(BaseModel):
    """Data from a browser. Its names are in JavaScript's case there, and in Python's here."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, alias_generator=to_camel
    )


class Source(Message):
    """A digit: pen strokes, or a square of bytes in base 64."""

    strokes: Annotated[list[list[tuple[Number, Number]]], Field(max_length=MAX_POINTS)] = []
    pixels: str = ""

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if sum(map(len, self.strokes)) > MAX_POINTS:
            raise ValueError(f"a drawing has at most {MAX_POINTS} points")
        count = len(base64.b64decode(self.pixels, validate=True))
        if math.isqrt(count) ** 2 != count or count > MAX_SIDE**2:
            raise ValueError(f"pixels must be a square at most {MAX_SIDE} wide")
        return self

    def input_for(self, config: CapsNetConfig) -> Tensor:
        return self.image(config.image_size, config.margin)

    def image(self, size: int, margin: int = 0) -> Tensor:
        if self.pixels:
            data = torch.frombuffer(bytearray(base64.b64decode(self.pixels)), dtype=torch.uint8)
            image = data.view(1, math.isqrt(len(data)), -1) / 255
        else:
            image = render_strokes(self.strokes)
        if not image.any():
            raise InputError("no_ink", "There is no ink: the image is blank.")
        return fitted(image, size, margin)


class WhatIf(Message):
    routing_off: bool = False
    untrained: bool = False
    voters: Annotated[list[Index], Field(max_length=2000)] = []
    types: Annotated[list[Index], Field(max_length=2000)] = []
    cells: Annotated[list[Index], Field(max_length=4000)] = []


class Change(Message):
    """The equivariance controls. The bounds are the ends of their sliders."""

    rotation: Annotated[float, Field(ge=-90, le=90)] = 0
    x: Annotated[float, Field(ge=-8, le=8)] = 0
    y: Annotated[float, Field(ge=-8, le=8)] = 0
    scale: Annotated[float, Field(ge=0.5, le=1.5)] = 1
    thickness: Annotated[float, Field(ge=-2, le=2)] = 0

    @classmethod
    def bounds(cls, axis: str) -> tuple[float, float]:
        least, most = cls.model_fields[axis].metadata
        return least.ge, most.le


class View(Message):
    """Links omit what has its default, so a default that changes needs a new link version."""

    model: Name | None = None  # none: the served model
    source: Source | None = None  # none: the model's first sample
    pinned: Source | None = None

    # Routing.
    iterations: Iterations | None = None  # none: as in training
    iteration: Iteration | None = None  # none: the last
    line: Line = 6
    voter: Index | None = None  # none: the strongest
    output: Index | None = None  # none: the longest
    arrangement: Arrangement = "strongest"
    show_change: bool = False
    routing_tab: Literal["pair", "votes", "support", "convergence", "whatIf", "export"] = "pair"
    what_if: WhatIf = WhatIf()

    # Pose.
    offsets: Vector = []
    named: Vector = []
    hold_length: bool = False
    pose_tab: Literal["sweep", "morph", "equivariance"] = "sweep"
    sweep_range: SweepRange = 0.25
    by_spread: bool = False
    blend: Fraction = 0.5
    change: Change = Change()
    axis: Axis = "rotation"

    # A lesson's or a claim's own controls, by names such as "loss.alpha".
    knobs: Annotated[dict[Name, Number], Field(max_length=2100)] = {}
