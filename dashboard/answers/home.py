"""The two requests that follow the pen and the sliders."""

from collections.abc import Sequence
from typing import Self

import torch
from pydantic import Field
from torch import Tensor

from capsule_core import CapsNetConfig, InputError, Routing
from capsule_core.analysis import single
from capsule_core.analysis.places import place
from capsule_core.analysis.pose import draw, perturb
from capsule_core.analysis.progress import progress
from capsule_core.analysis.voters import ranked_outputs, share, strongest
from dashboard.live.request import BatchedRequest, Reply, Request, pixels, within
from dashboard.view import Index, Source, Vector

SHOWN_VOTERS = 40


class See(BatchedRequest):
    """A digit's whole routing, so that the browser can step through it alone."""

    kind = "see"
    lane = "pen"

    source: Source

    @classmethod
    def answer_all(cls, requests: Sequence[Self]) -> list[Reply]:
        network = requests[0].chosen.network
        images = torch.stack([each.source.input_for(network.config) for each in requests])
        trace = network.trace(images)
        decoded = network.decode(trace.v[:, -1])
        return [
            _sight(network.config, image, single(trace, n), decoded[n])
            for n, image in enumerate(images)
        ]


def _sight(config: CapsNetConfig, image: Tensor, routing: Routing, decoded: Tensor) -> Reply:
    winner = ranked_outputs(routing)[0]
    voters = strongest(routing)[:SHOWN_VOTERS]
    return {
        "image": pixels(image),
        "winner": winner,
        "v": routing.v[-1],
        "lengths": routing.lengths,
        "voters": [{"index": i, **place(config, i)._asdict()} for i in voters.tolist()],
        "share": share(routing, voters, winner),
        "b": routing.b[:, voters],
        "c": routing.c[:, voters],
        "agreement": routing.agreement[:, voters],
        "progress": [progress(routing, k) for k in range(len(routing.c))],
        # With the sliders at rest, this spares the pen a second request.
        "decoded": _decoded(decoded, decoded, routing.v[-1, winner]),
    }


def _decoded(original: Tensor, changed: Tensor, vector: Tensor) -> Reply:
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
        return [*map(_decoded, images[::2], images[1::2], vectors[1::2])]
