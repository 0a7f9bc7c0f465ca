"""Requests about one output capsule, and the one that follows its sliders."""

from collections.abc import Sequence
from typing import Self

import torch
from pydantic import Field
from torch import Tensor

from capsule_core import InputError
from capsule_core.analysis.pose import draw, perturb
from dashboard.live.request import BatchedRequest, Reply, Request, pixels, within
from dashboard.view import Index, Vector


def decoding(original: Tensor, changed: Tensor, vector: Tensor) -> Reply:
    return {
        "original": pixels(original),
        "changed": pixels(changed),
        "difference": pixels((changed - original + 1) / 2),
        "vector": vector,
        "length": vector.norm(),
    }


class AboutCapsule(Request):
    """A request about one output capsule's vector."""

    vector: Vector
    output: Index
    hold_length: bool = False

    def capsule(self) -> Tensor:
        config = self.chosen.network.config
        within(self.output, config.classes, "class")
        if len(self.vector) != config.class_dim:
            raise InputError("bad_request", f"A capsule has {config.class_dim} dimensions.")
        return torch.tensor(self.vector)


class Decode(AboutCapsule, BatchedRequest):
    kind = "decode"
    lane = "slider"

    offsets: Vector = Field(default_factory=list)

    def _vectors(self) -> Tensor:
        """(2, D): as it is, and as the sliders have it."""
        vector = self.capsule()
        offsets = torch.tensor((self.offsets + [0.0] * len(vector))[: len(vector)])
        return torch.stack([vector, perturb(vector, offsets, self.hold_length)])

    @classmethod
    def answer_all(cls, requests: Sequence[Self]) -> list[Reply]:
        vectors = torch.cat([each._vectors() for each in requests])
        outputs = torch.tensor([each.output for each in requests]).repeat_interleave(2)
        images = draw(requests[0].chosen.network, vectors, outputs)
        return [*map(decoding, images[::2], images[1::2], vectors[1::2])]
