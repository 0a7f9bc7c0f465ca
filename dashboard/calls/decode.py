"""The decoder alone."""

from collections.abc import Sequence
from typing import Annotated, Self

import torch
from pydantic import Field
from torch import Tensor

from capsule_core import CapsNetConfig, InputError
from capsule_core.analysis.pose import draw
from dashboard.calls.call import Call, Index, LaneName, Reply, within
from dashboard.models.library import Model
from dashboard.models.wire import pictures

MAX_VECTORS = 3000  # a sweep of 256 dimensions
_FEW = 8  # vectors; a slider asks for no more
_MAX_PIXELS = 2**25

Vector = Annotated[list[Annotated[float, Field(ge=-1e3, le=1e3)]], Field(max_length=256)]


class Decode(Call):
    """Each vector, drawn as the capsule of the output at the same place in ``outputs``."""

    is_batched = True

    vectors: Annotated[list[Vector], Field(min_length=1, max_length=MAX_VECTORS)]
    outputs: Annotated[list[Index], Field(max_length=MAX_VECTORS)]

    @property
    def lane(self) -> LaneName:
        return "slider" if len(self.vectors) <= _FEW else "analysis"

    def _checked(self, config: CapsNetConfig) -> Tensor:
        if {*map(len, self.vectors)} != {config.class_dim}:
            raise InputError("bad_request", f"A capsule has {config.class_dim} dimensions.")
        if len(self.outputs) != len(self.vectors):
            raise InputError("bad_request", "Give one output for each vector.")
        if len(self.vectors) * config.image_size**2 > _MAX_PIXELS:
            raise InputError("bad_request", f"One call decodes at most {_MAX_PIXELS} pixels.")
        within(max(self.outputs), config.classes, "class")
        return torch.tensor(self.vectors)

    @classmethod
    def answer_all(cls, calls: Sequence[Self], model: Model) -> list[Reply]:
        vectors = [call._checked(model.network.config) for call in calls]
        outputs = torch.tensor([output for call in calls for output in call.outputs])
        images = draw(model.network, torch.cat(vectors), outputs)
        return [{"images": pictures(own)} for own in torch.split(images, [*map(len, vectors)])]
