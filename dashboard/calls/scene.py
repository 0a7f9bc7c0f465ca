"""A sheet through the network of poses, taught the symbols that come with the request."""

import base64
from functools import cache
from threading import Lock
from typing import Annotated, Self

import torch
from cachetools import LRUCache, cached
from pydantic import Field, model_validator
from torch import Tensor

from capsule_core.formats.checkpoint import load_poses
from capsule_core.model.poses.memory import Memory
from capsule_core.model.poses.network import LONGEST_SIDE, MOST_EXAMPLES, MOST_SYMBOLS, PoseNet
from capsule_core.model.poses.parts import blurred, look
from capsule_core.model.poses.tracing import RULE
from capsule_core.model.poses.voting import DIGITS
from dashboard.calls.call import Call, LaneName, Message, Name, Reply
from dashboard.calls.inputs import Number
from dashboard.models.library import Model
from dashboard.models.wire import Binary

NO_PROBE = (0.0, 0.0, 1.0, 0.0)
_CACHED_NUMBERS = 50_000_000  # 200 MB: the symbols of a large class
_UNSENT = ("parts.votes", "numbers.readings")  # a page multiplies out the few votes that it draws


class Grey(Message):
    """An image: its bytes, row by row, in base 64."""

    width: Annotated[int, Field(ge=1, le=LONGEST_SIDE)]
    pixels: str

    @model_validator(mode="after")
    def _has_whole_rows(self) -> Self:
        rows, rest = divmod(len(base64.b64decode(self.pixels, validate=True)), self.width)
        if rest or not 1 <= rows <= LONGEST_SIDE:
            raise ValueError(f"pixels must fill 1 to {LONGEST_SIDE} rows")
        return self

    def tensor(self) -> Tensor:
        levels = torch.frombuffer(bytearray(base64.b64decode(self.pixels)), dtype=torch.uint8)
        return levels.view(1, -1, self.width) / 255


class Symbol(Message):
    name: Name
    examples: Annotated[tuple[Grey, ...], Field(min_length=1, max_length=MOST_EXAMPLES)]


class SceneCall(Call):
    image: Grey
    symbols: Annotated[tuple[Symbol, ...], Field(max_length=MOST_SYMBOLS)] = ()
    probe: tuple[Number, Number, Number, Number] = NO_PROBE  # the pose of one more part

    @property
    def lane(self) -> LaneName:
        return "pen"

    def answer(self, model: Model) -> Reply:
        return self.read_by(shipped_poses())

    @torch.no_grad()
    def read_by(self, network: PoseNet) -> Reply:
        taught = _taught(network, self.symbols) if self.symbols else network
        tensors = scene_tensors(
            taught, self.image.tensor(), taught.memory, torch.tensor(self.probe)
        )
        return {
            "names": [
                *(name if taught.keeps_digits else None for name in DIGITS),
                *taught.examples,
            ],
            "tensors": {name: Binary(tensor) for name, tensor in tensors.items()},
            "rule": RULE.description(),
        }


def scene_tensors(
    network: PoseNet, image: Tensor, memory: Memory, probe: Tensor
) -> dict[str, Tensor]:
    """The parse, and the W of a part that has the probe's pose. The site exports this function.

    The network places its parts afresh on each image. With the probe a page follows one piece of
    ink as it turns, and shows that the network gives it the same W.
    """
    digits = torch.tensor(float(network.keeps_digits))
    parse = network(image, memory, digits).by_name()
    W, _ = network.relations(look(blurred(image[None]), probe[None, None])[0], memory, digits)
    sent = {name: each.float() for name, each in parse.items() if not name.startswith(_UNSENT)}
    return sent | {"probe.W": W[0]}


@cache
def shipped_poses() -> PoseNet:
    return load_poses().requires_grad_(False)


def _size(network: PoseNet) -> int:
    return sum(tensor.numel() for tensor in (*network.parameters(), *network.memory))


# The key is the symbols themselves, so only someone who has sent them is ever answered with them.
@cached(LRUCache(_CACHED_NUMBERS, _size), lock=Lock())
def _taught(network: PoseNet, symbols: tuple[Symbol, ...]) -> PoseNet:
    examples = {each.name: [example.tensor() for example in each.examples] for each in symbols}
    return network.teach(examples, network.keeps_digits)
