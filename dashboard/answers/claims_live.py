"""The Claims page's demonstrations, on the user's own digit."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from capsule_core import CapsNet, InputError
from capsule_core.analysis import single
from capsule_core.analysis.places import window_centres
from capsule_core.analysis.voters import strongest
from capsule_core.experiments import shipped
from capsule_core.experiments.contenders import KINDS, Network, lengths, load_network
from capsule_core.experiments.examples import placed
from capsule_core.experiments.routing_effect import VARIANTS
from capsule_core.experiments.scrambling import scramble
from capsule_core.experiments.transformations import warp_and_check
from capsule_core.experiments.two_digits import read_two
from capsule_core.ink.framing import SIZE
from dashboard.library import open_model
from dashboard.live.request import Reply, Request, pixels
from dashboard.view import Index, Source

_SHOWN_VOTERS = 12

Offset = Annotated[int, Field(ge=-8, le=8)]


def _network(name: str) -> Network:
    path = shipped.networks_folder() / f"{name}.safetensors"
    if not path.is_file():
        raise InputError("no_model", f"There is no model named {name}.", name=name)
    return _load(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _load(path: Path, _changed: int) -> Network:
    return load_network("cnn" if path.stem == "cnn" else "capsnet", path).requires_grad_(False)


def _capsnet(name: str) -> CapsNet:
    network = _network(name)
    assert isinstance(network, CapsNet)
    return network


class _Demonstration(Request):
    """These always ask the claims' own networks, whichever model the other pages show."""

    lane = "pen"

    source: Source

    def on_canvas(self) -> Tensor:
        return placed(self.source.image(SIZE), _network("claims/capsnet").config.image_size)


def _answers(images: Tensor) -> dict[str, Tensor]:
    return {kind: lengths(_network(f"claims/{kind}"), images) for kind in KINDS}


class Transformed(_Demonstration):
    kind = "claimTransformed"

    rotation: Annotated[float, Field(ge=-180, le=180)] = 0
    shift: Annotated[float, Field(ge=-20, le=20)] = 0
    scale: Annotated[float, Field(ge=0.1, le=4)] = 1
    shear: Annotated[float, Field(ge=-2, le=2)] = 0

    def answer(self) -> Reply:
        whole = self.on_canvas()[None]
        changed, lost = warp_and_check(
            whole, rotation=self.rotation, shift=self.shift, scale=self.scale, shear=self.shear
        )
        return {
            "image": pixels(changed[0]),
            "cutOff": lost[0],
            "lengths": _answers(torch.cat([whole, changed])),
        }


class Scrambled(_Demonstration):
    kind = "claimScrambled"

    cuts: Annotated[int, Field(ge=2, le=8)] = 2
    shuffle: Index = 0

    def answer(self) -> Reply:
        whole = self.on_canvas()
        scrambled = scramble(whole, self.cuts, np.random.default_rng(self.shuffle))
        return {
            "whole": pixels(whole),
            "scrambled": pixels(scrambled),
            "lengths": _answers(torch.stack([whole, scrambled])),
        }


class Overlapped(_Demonstration):
    kind = "claimOverlapped"

    second: Source
    x: Offset = 0
    y: Offset = 0

    def answer(self) -> Reply:
        network = open_model("overlap").network
        two = read_two(network, self.source.image(SIZE), self.second.image(SIZE), self.x, self.y)
        return {
            "parts": [*map(pixels, two.parts)],
            "image": pixels(two.image),
            "lengths": two.lengths,
            "answer": two.answer,
            "decoded": [*map(pixels, two.decoded)],
            "support": two.support,
            "centres": window_centres(network.config),
        }


class Coupled(_Demonstration):
    kind = "claimCoupled"

    def answer(self) -> Reply:
        image, reply = self.on_canvas()[None], {}
        for variant in VARIANTS:
            routing = single(_capsnet(f"claims/{variant}").trace(image), 0)
            voters = strongest(routing)[:_SHOWN_VOTERS]
            reply[str(variant)] = {
                "voters": voters,
                "c": routing.c[-1, voters],
                "largest": routing.c[-1].max(),
                "winner": routing.lengths[-1].argmax(),
            }
        return reply
