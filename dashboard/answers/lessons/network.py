"""The lessons about the whole network."""

from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor

from capsule_core import CapsNetConfig, InputError, reconstruction_loss
from capsule_core.analysis.places import on_grid
from capsule_core.lessons import loss
from capsule_core.lessons.layers import Layer, cost, layers
from dashboard.figures import lessons as figures
from dashboard.figures.style import Style
from dashboard.live.request import Reply, Request, pixels
from dashboard.view import Fraction, Source

_SHOWN_MAPS = 32
_SHOWN_VOTES = 24


class Layers(Request):
    kind = "layers"

    source: Source
    layer: Literal["input", "conv", "primary", "votes", "digits", "decoder"]

    def answer(self) -> Reply:
        network = self.chosen.network
        config = network.config
        found = layers(network, self.source.input_for(config))
        lengths = found["digits"].output.norm(dim=-1)
        winner = int(lengths.argmax())
        pictures = _pictures(config, found, winner)
        style = Style(self.language, self.theme, config.class_names)
        return {
            "image": pixels(found["input"].output),
            "name": config.class_names[winner],
            "length": lengths[winner],
            "config": config,
            "layers": {
                name: {
                    "shape": list(layer.output.shape),
                    "parameters": layer.parameters,
                    "thumbnail": pixels(figures.thumbnail(pictures[name][0])),
                }
                for name, layer in found.items()
            },
            "figure": figures.activations(style, self.layer, *pictures[self.layer], winner),
        }


def _pictures(
    config: CapsNetConfig, found: dict[str, Layer], winner: int
) -> dict[str, tuple[Tensor, list[int]]]:
    """For each layer, a stack of matrices to show, and the numbers of its tiles or rows."""
    maps, votes = found["conv"].output, found["votes"].output[:, winner]
    active = maps.sum(dim=(1, 2)).argsort(descending=True)[:_SHOWN_MAPS]
    longest = votes.norm(dim=-1).argsort(descending=True)[:_SHOWN_VOTES]
    lengths = on_grid(config, found["primary"].output.norm(dim=-1))
    return {
        "input": (found["input"].output[None], []),
        "conv": (maps[active], active.tolist()),
        "primary": (lengths, list(range(len(lengths)))),
        "votes": (votes[longest][None], longest.tolist()),
        "digits": (found["digits"].output[None], []),
        "decoder": (found["decoder"].output[None], []),
    }


class Loss(Request):
    """The user's lengths and marks override the network's own, class by class."""

    kind = "loss"
    lane = "pen"

    source: Source
    lengths: Annotated[list[Fraction | None], Field(max_length=1000)]
    present: Annotated[list[bool | None], Field(max_length=1000)]
    m_plus: Fraction
    m_minus: Fraction
    lam: Fraction
    alpha: Fraction

    def answer(self) -> Reply:
        network = self.chosen.network
        if not len(self.lengths) == len(self.present) == network.config.classes:
            raise InputError("bad_request", "Give a length and a mark for each class.")
        image = self.source.input_for(network.config)
        v = network(image[None])[0]
        own = v.norm(dim=-1)
        lengths, present = _override(own, self.lengths), _override(own == own.max(), self.present)

        margins = loss.Margins(self.m_plus, self.m_minus, self.lam)
        terms = loss.margin_terms(lengths, present, margins)
        decoded = loss.decode_present(network, v, lengths, present)
        reconstruction = reconstruction_loss(decoded[None], image[None])
        style = Style(self.language, self.theme, network.config.class_names)
        return {
            "lengths": lengths,
            "present": present,
            "terms": terms,
            "margin": terms.sum(),
            "reconstruction": reconstruction,
            "total": terms.sum() + self.alpha * reconstruction,
            "crossEntropy": loss.cross_entropy(lengths, present) if present.any() else None,
            "floor": loss.cross_entropy(present.float(), present) if present.any() else None,
            "image": pixels(image),
            "decoded": pixels(decoded),
            "figure": figures.margin_curves(style, margins, lengths, present, terms),
        }


def _override(own: Tensor, given: list[float | None] | list[bool | None]) -> Tensor:
    values = [old if new is None else new for old, new in zip(own.tolist(), given, strict=True)]
    return torch.tensor(values, dtype=own.dtype)


class Cost(Request):
    kind = "cost"
    lane = "slider"

    size: Annotated[int, Field(ge=28, le=256)]
    classes: Annotated[int, Field(ge=2, le=1000)]

    def answer(self) -> Reply:
        asked, paper = cost(self.size, self.classes), cost(28, 10)
        return {**vars(asked), "times": asked.weights / paper.weights}
