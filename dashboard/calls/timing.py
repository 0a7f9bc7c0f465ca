"""How long a network takes over one digit, for the claim that routing is slow."""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Annotated

from pydantic import Field
from torch import Tensor

from capsule_core import CapsNet
from capsule_core.experiments.speed import clock
from dashboard.calls.call import Call, Reply
from dashboard.calls.inputs import Source
from dashboard.calls.trace import MAX_ITERATIONS
from dashboard.models.library import Model

_ROUNDS = 9


class TimingCall(Call):
    source: Source
    iterations: Annotated[int, Field(ge=1, le=MAX_ITERATIONS)] = 1  # a CNN has none

    def answer(self, model: Model) -> Reply:
        network = model.module
        image = self.source.input_for(network.config)[None]
        read: Callable[[Tensor], Tensor] = network
        if isinstance(network, CapsNet):
            read = partial(self._routed, network)
        times = []
        for _ in range(_ROUNDS):
            start = clock()
            v = read(image)
            times.append(1000 * (clock() - start))
        return {"milliseconds": statistics.median(times), "answer": int(v.norm(dim=-1).argmax())}

    def _routed(self, network: CapsNet, image: Tensor) -> Tensor:
        """The plain path, which the experiment times too."""
        return network.rule.run(network.votes(network.encode(image)), self.iterations)[-1].v
