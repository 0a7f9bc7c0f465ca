"""The routing that the routing page looks at: a digit's or a file's, with any "what if" applied."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Lock

import torch
from cachetools import LRUCache
from torch import Tensor

from capsule_core import CapsNet, Routing, route
from capsule_core.analysis import single, what_if
from capsule_core.analysis.voters import ranked_outputs, strongest
from dashboard.figures.style import Style
from dashboard.live import uploaded_votes
from dashboard.live.request import Request
from dashboard.view import Index, Iteration, Iterations, Name, Source, WhatIf


@dataclass(frozen=True)
class Origin:
    """Where votes came from, when a network of ours cast them."""

    network: CapsNet
    image: Tensor
    u: Tensor


@dataclass(frozen=True)
class Scene:
    routing: Routing
    names: tuple[str, ...]
    silenced: Tensor  # (I,) marks
    origin: Origin | None

    @cached_property
    def voters(self) -> Tensor:
        return strongest(self.routing)

    @cached_property
    def outputs(self) -> list[int]:
        return ranked_outputs(self.routing)


# Stepping asks about one scene again and again. This saves time only: no answer depends on it.
_lock = Lock()
_scenes: LRUCache[str, Scene] = LRUCache(
    96 * 2**20, lambda scene: sum(each.nbytes for each in vars(scene.routing).values()) + 2**16
)


class SceneRequest(Request):
    source: Source = Source()
    votes: Name | None = None  # the digest of an upload, which then stands in for the source
    iterations: Iterations
    what_if: WhatIf = WhatIf()
    iteration: Iteration = 0
    voter: Index | None = None
    output: Index | None = None

    def scene(self) -> Scene:
        if self.votes:  # even if the scene is cached, only the connection that sent them may ask
            uploaded_votes.find(self._connection, self.votes)
        key = self.chosen.hash + self.model_dump_json(
            include={"source", "votes", "iterations", "what_if"}
        )
        with _lock:
            scene = _scenes.get(key)
        if scene is None:
            scene = self._route()
            with _lock, suppress(ValueError):  # too large to keep
                _scenes[key] = scene
        return scene

    @property
    def step(self) -> int:
        return min(self.iteration, self.iterations - 1)

    def selection(self, scene: Scene) -> tuple[int, int]:
        """(i, j). What is not chosen, or belongs to another model, gives way to the strongest."""
        i, j = self.voter, self.output
        return (
            i if i is not None and i < len(scene.voters) else int(scene.voters[0]),
            j if j is not None and j < len(scene.names) else scene.outputs[0],
        )

    def style(self, scene: Scene) -> Style:
        return Style(self.language, self.theme, scene.names)

    def _route(self) -> Scene:
        change, origin = self.what_if, None
        if self.votes:
            votes = uploaded_votes.find(self._connection, self.votes)
            u_hat, names = votes.u_hat[None], votes.class_names
            silenced = torch.zeros(len(votes.u_hat), dtype=torch.bool)
        else:
            network = self.chosen.untrained if change.untrained else self.chosen.network
            config = network.config
            image = self.source.input_for(config)
            u = network.primary_capsules(image[None]).detach()
            u_hat, names = network.votes(u).detach(), config.class_names
            origin = Origin(network, image, u[0])
            types = [each for each in change.types if each < config.primary_types]
            cells = [each for each in change.cells if each < config.grid**2]
            silenced = what_if.capsules_of(config, types, cells)
        silenced[[each for each in change.voters if each < len(silenced)]] = True
        run = what_if.even_routing if change.routing_off else route
        routing = run(what_if.silence(u_hat, silenced), self.iterations)
        return Scene(single(routing), names, silenced, origin)
