"""A digit under several changes of pose, through any network, the claims' CNN included."""

from collections.abc import Sequence
from typing import Annotated, Self

import torch
from pydantic import Field
from torch import Tensor

from capsule_core import CapsNetConfig
from capsule_core.experiments.contenders import outputs
from dashboard.calls.call import Call, LaneName, Reply
from dashboard.calls.inputs import Change, Source
from dashboard.models.library import Model
from dashboard.models.wire import Binary, pictures

MAX_CHANGES = 32
_FEW = 2  # a slider asks for the digit before and after


class TransformCall(Call):
    is_batched = True

    source: Source
    changes: Annotated[tuple[Change, ...], Field(min_length=1, max_length=MAX_CHANGES)] = (
        Change(),
    )

    @property
    def lane(self) -> LaneName:
        return "pen" if len(self.changes) <= _FEW else "analysis"

    def _images(self, config: CapsNetConfig) -> Tensor:
        image = self.source.input_for(config)
        return torch.stack([change.applied_to(image) for change in self.changes])

    @classmethod
    def answer_all(cls, calls: Sequence[Self], model: Model) -> list[Reply]:
        images = [call._images(model.module.config) for call in calls]
        v = torch.split(outputs(model.module, torch.cat(images)), [*map(len, images)])
        return [
            {"images": pictures(own), "v": Binary(vectors)}
            for own, vectors in zip(images, v, strict=True)
        ]
