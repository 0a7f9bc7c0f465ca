"""The request that follows the pen."""

from collections.abc import Sequence
from typing import Self

import torch
from torch import Tensor

from capsule_core import CapsNetConfig, Routing
from capsule_core.analysis import single
from capsule_core.analysis.places import place
from capsule_core.analysis.progress import progress
from capsule_core.analysis.voters import SHOWN_VOTERS, ranked_outputs, share, strongest
from dashboard.answers.capsule import decoding
from dashboard.live.request import BatchedRequest, Reply, pixels
from dashboard.view import Source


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
        "decoded": decoding(decoded, decoded, routing.v[-1, winner]),
    }
