"""An image as a page describes it: a digit, and how its pose is changed."""

import base64
import math
from functools import lru_cache
from typing import Annotated, Self

import torch
from pydantic import Field, model_validator
from torch import Tensor

from capsule_core import CapsNetConfig, InputError, render_strokes
from capsule_core.analysis.transforms import thickened, warp
from capsule_core.ink.padding import fitted
from dashboard.calls.call import Message

MAX_POINTS = 5000
MAX_SIDE = 256  # of an image, in pixels

Number = Annotated[float, Field(ge=-1e6, le=1e6)]
Stroke = tuple[tuple[Number, Number], ...]


# Pages put one drawing to several networks, and again for each move of a slider.
_rendered = lru_cache(maxsize=128)(render_strokes)


class Source(Message):
    """A digit: pen strokes, or a square of bytes in base 64."""

    strokes: Annotated[tuple[Stroke, ...], Field(max_length=MAX_POINTS)] = ()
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
            image = _rendered(self.strokes)
        if not image.any():
            raise InputError("no_ink", "There is no ink: the image is blank.")
        return fitted(image, size, margin)


class Change(Message):
    """Thicken, then shear, scale and turn about the middle, then shift. Nothing re-centres it."""

    thickness: Annotated[float, Field(ge=-2, le=2)] = 0  # pixels added to a stroke's width
    shear: Annotated[float, Field(ge=-2, le=2)] = 0
    scale: Annotated[float, Field(ge=0.1, le=4)] = 1
    rotation: Annotated[float, Field(ge=-180, le=180)] = 0  # degrees, anticlockwise
    x: Annotated[float, Field(ge=-20, le=20)] = 0  # pixels, to the right
    y: Annotated[float, Field(ge=-20, le=20)] = 0  # pixels, down

    def applied_to(self, image: Tensor) -> Tensor:
        """(1, H, W) -> (1, H, W)."""
        if self == _UNCHANGED:
            return image
        thick = thickened(image[None], self.thickness)
        return warp(thick, self.rotation, self.x, self.scale, self.shear, self.y)[0]


_UNCHANGED = Change()
