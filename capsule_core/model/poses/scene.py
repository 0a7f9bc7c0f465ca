"""What the network makes of an image, as things with names: a parse tree.

Shapes: P parts, C classes, G guesses.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor

from capsule_core.model.poses import geometry
from capsule_core.model.poses.agreement import Routed
from capsule_core.model.poses.numbers import HALF_TURNS, MOST_NUMBERS, Numbers
from capsule_core.model.poses.tracing import as_trace
from capsule_core.model.poses.wholes import Wholes
from capsule_core.routing.trace import Trace


class Parts(NamedTuple):
    pose: Tensor  # (P, 4)
    W: Tensor  # (P, C, G, 4)
    votes: Tensor  # (P, C, G, 4)  pose · W
    strength: Tensor  # (P, C, G)


class Parse(NamedTuple):
    """All that the network computes, in tensors alone."""

    parts: Parts
    wholes: Wholes
    numbers: Numbers

    def by_name(self) -> dict[str, Tensor]:
        """As an exported graph names its outputs: "parts.pose", "wholes.routed.c" and so on."""
        return dict(_leaves("", self))


def _leaves(path: str, tree: Any) -> Iterator[tuple[str, Tensor]]:  # noqa: ANN401
    if isinstance(tree, Tensor):
        yield path[1:], tree
    else:
        for name, branch in tree._asdict().items():
            yield from _leaves(f"{path}.{name}", branch)


class Reading(NamedTuple):
    name: str
    angle: float


@dataclass(frozen=True)
class Posed:
    x: float  # pixels from the left edge
    y: float  # pixels from the top edge
    size: float  # its height in pixels, if it stood upright
    angle: float  # degrees, anticlockwise on the screen; 0 is upright
    presence: float  # from 0 to 1: the mean fit of its voters
    pose: Tensor = field(repr=False, compare=False)  # the same, as geometry.py writes it


@dataclass(frozen=True)
class Whole(Posed):
    name: str
    # A 0, 1, 6, 8 or 9 that is in no number reads two ways, of which the more upright is first.
    readings: tuple[Reading, ...] = field(repr=False)
    alone: Reading = field(repr=False)  # what its parts made of it, before any number had a say
    parts: tuple[int, ...] = field(repr=False)  # those that routing handed to it
    rivals: dict[str, float] = field(repr=False, compare=False)  # each class's fit to those parts


@dataclass(frozen=True)
class Number(Posed):
    text: str
    wholes: tuple[Whole, ...] = field(repr=False)  # in the order of reading


class Scene:
    """Routing's outputs are in the order of ``wholes`` and ``numbers``, and then "none"."""

    def __init__(self, image: Tensor, names: tuple[str, ...], parse: Parse, known: slice) -> None:
        """``known`` is the part of the parse's classes that ``names`` names."""
        self.image, self.class_names = image, names
        inked = slice(None if image.any() else 0)
        parts, wholes, numbers = parse
        self.parts = Parts(parts.pose[inked], *(each[inked, known] for each in parts[1:]))
        rows, columns = _strongest_first(wholes), _strongest_first(numbers)
        self.routing = _only(wholes.routed, torch.arange(len(self.parts.pose)), rows)
        self.number_routing = _only(numbers.routed, rows, columns)
        owner = self.routing.c[-1].argmax(-1)
        number_of = numbers.number[rows].tolist()

        def whole(j: int, row: int) -> Whole:
            first_kind, first_pose = int(wholes.kind[row]), self.routing.pose[-1, j]
            kind, pose = int(numbers.kind[row]), numbers.pose[row]
            ways = [(kind, pose)]
            if number_of[j] == MOST_NUMBERS and kind in HALF_TURNS:
                ways.append((HALF_TURNS[kind], geometry.half_turned(pose)))
                ways.sort(key=lambda way: abs(float(geometry.angle(way[1]))))
            pose = next(pose for its, pose in ways if its == kind)  # a lone 0 is the upright one
            fits = wholes.reading_presence[row, known, 0].tolist()
            return Whole(
                *_posed(pose, self.routing.presence[-1, j]),
                name=names[kind - known.start],
                readings=tuple(reading(*way) for way in ways),
                alone=reading(first_kind, first_pose),
                parts=tuple((owner == j).nonzero()[:, 0].tolist()),
                rivals=dict(zip(names, fits, strict=True)),
            )

        def reading(kind: int, pose: Tensor) -> Reading:
            return Reading(names[kind - known.start], float(geometry.angle(pose)))

        found = self.wholes = tuple(whole(j, row) for j, row in enumerate(rows.tolist()))
        self.numbers = tuple(
            self._number(k, [w for w, its in zip(found, number_of, strict=True) if its == number])
            for k, number in enumerate(columns.tolist())
        )
        self.unexplained = tuple((owner == len(rows)).nonzero()[:, 0].tolist())  # of the parts

    def _number(self, k: int, digits: list[Whole]) -> Number:
        pose = self.number_routing.pose[-1, k]
        digits.sort(key=lambda digit: float(digit.pose[:2] @ pose[2:]))
        text = "".join(digit.name for digit in digits)
        return Number(*_posed(pose, self.number_routing.presence[-1, k]), text, tuple(digits))

    @cached_property
    def traces(self) -> list[Trace]:
        """Parts to wholes, then wholes to numbers. A layer that has no voters has no trace."""
        alone = tuple(whole.alone.name for whole in self.wholes)
        texts = tuple(number.text for number in self.numbers)
        layers = (
            ("wholes", self.routing, self.parts.pose, alone, None),
            ("numbers", self.number_routing, self.routing.pose[-1], texts, (alone,)),
        )
        return [as_trace(self.image, *layer) for layer in layers if len(layer[2])]

    def __repr__(self) -> str:
        wholes, numbers = [w.name for w in self.wholes], [n.text for n in self.numbers]
        return f"Scene({len(self.parts.pose)} parts; wholes {wholes}; numbers {numbers})"


def _strongest_first(layer: Wholes | Numbers) -> Tensor:
    order = layer.routed.presence[-1].argsort(descending=True, stable=True)
    return order[layer.found[order] > 0]


def _only(routed: Routed, voters: Tensor, outputs: Tensor) -> Routed:
    """Without the places that stayed empty."""
    and_none = torch.cat([outputs, torch.tensor([-1])])
    return Routed(
        b=routed.b[:, voters][..., and_none],
        c=routed.c[:, voters][..., and_none],
        weight=routed.weight[:, voters][..., outputs],
        fit=routed.fit[:, voters][..., outputs],
        pose=routed.pose[:, outputs],
        presence=routed.presence[:, outputs],
        guess=routed.guess[voters][:, outputs],
        votes=routed.votes[voters][:, outputs],
    )


def _posed(pose: Tensor, presence: Tensor) -> tuple[float, float, float, float, float, Tensor]:
    size, angle = geometry.SIZE * float(geometry.scale(pose)), float(geometry.angle(pose))
    return float(pose[0]), float(pose[1]), size, angle, float(presence), pose
