"""Putting a layer's axes in our order: examples and places, inputs, outputs, dimensions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.own_network.capturing.layers import Layer, sums_to_one


class _BatchAxis(NamedTuple):
    """Where the examples lie. They may share an axis with the outputs or the places."""

    axis: int | None  # None for a batch of one
    slowest: bool = True

    def in_front(self, values: Tensor, batch: int) -> Tensor:
        if self.axis is None:
            return values[None]
        split = torch.unflatten(values, self.axis, (batch, -1) if self.slowest else (-1, batch))
        moved = split.movedim(self.axis + (not self.slowest), 0)
        return moved.squeeze(self.axis + 1)


@dataclass(frozen=True)
class Axes:
    """Of a layer's tensors, once their examples are in front. Any other axis runs over places."""

    batch: int
    examples: _BatchAxis
    outputs: list[int]
    dimensions: list[int]

    def vectors(self, values: Tensor) -> Tensor:
        """(...) -> (B · places, J, D)."""
        return self.votes(values[..., None])[:, 0]

    def votes(self, values: Tensor) -> Tensor:
        """(..., I) -> (B · places, I, J, D)."""
        values = self.examples.in_front(values, self.batch)
        inner = (values.ndim - 1, *self.outputs, *self.dimensions)
        order = [axis for axis in range(values.ndim) if axis not in inner]
        sizes = (
            math.prod(values.shape[x] for x in each) for each in (self.outputs, self.dimensions)
        )
        return values.permute(*order, *inner).reshape(-1, values.shape[-1], *sizes)

    def pairs(self, values: Tensor) -> Tensor:
        """(..., I) -> (B · places, I, J)."""
        return self.votes(values)[..., 0]

    def per_output(self, flat: Tensor, like: Tensor) -> Tensor:
        """One number for each output, in the order of s (``like``) -> (B · places, J)."""
        index = torch.arange(like.numel(), device=like.device).view(like.shape)
        first = self.vectors(index)[..., 0]  # where each output's vector begins in s
        return flat[first.flatten().argsort().argsort()].view(first.shape)


def find_axes(
    layer: Layer, batch: int, probed: Tensor | None, other_votes: Callable[[], Tensor]
) -> Axes:
    """``probed`` are votes made with ones for W. ``other_votes`` changes the first example."""
    where = _batch_axis(layer.u_hat, batch, other_votes) if batch > 1 else _BatchAxis(None)

    def batched(values: Tensor) -> Tensor:
        return where.in_front(values, batch)

    axes = list(range(1, batched(layer.u_hat).ndim - 1))
    if len(axes) < 2:
        sizes = " × ".join(map(str, batched(layer.u_hat).shape[1:]))
        raise unreadable(f"one example's votes are {sizes}: no outputs, dimensions and inputs.")
    # One coupling serves all of a vote's dimensions, and one voter all of the outputs.
    couplings = [batched(step.weights) for step in layer.steps]
    dimensions = _constant_axes(couplings, axes)
    if not dimensions:
        raise unreadable(
            "its couplings differ from one dimension of a vote to the next. In Procedure 1, the "
            "agreement is summed over the dimensions, and so a vote has one coupling."
        )
    shared = [] if probed is None else _constant_axes([batched(probed.detach())], axes)
    if dimensions == axes or (len(dimensions) > 1 and shared and {*shared} <= {*dimensions}):
        dimensions = [_squashed_axis(layer, batched, dimensions)]
    others = [axis for axis in axes if axis not in dimensions]
    last = layer.steps[-1]
    shared_out = sums_to_one(batched(last.weights if last.shares is None else last.shares))
    choices = ([axis for axis in each if axis in others] for each in (shared, shared_out))
    return Axes(batch, where, next(filter(None, choices), others[-1:]), dimensions)


def unreadable(reason: str) -> InputError:
    return InputError(
        "unreadable_routing",
        f"The routing was found, but cannot be read: {reason} Record the numbers in your own "
        "code, and give them to Trace.from_arrays(u_hat, b=b, c=c, s=s, v=v).",
    )


def _batch_axis(u_hat: Tensor, batch: int, other_votes: Callable[[], Tensor]) -> _BatchAxis:
    sizes = u_hat.shape[:-1]
    fitting = [axis for axis, size in enumerate(sizes) if size % batch == 0]
    if len(fitting) == 1 and sizes[fitting[0]] == batch:
        return _BatchAxis(fitting[0])
    # Ten images and ten classes look alike, so see which votes change with the first image.
    other = other_votes()
    if other.shape == u_hat.shape:
        change = (other.float() - u_hat.float()).nan_to_num(0, 0, 0).abs()
        for axis in fitting:
            for where in (_BatchAxis(axis, True), _BatchAxis(axis, False)):
                by_example = where.in_front(change, batch).flatten(1).sum(dim=1)
                if by_example[0] > 5 * by_example[1:].max():
                    return where
    if exact := [axis for axis in fitting if sizes[axis] == batch]:
        return _BatchAxis(exact[0])  # votes that are zero or NaN change with nothing
    raise unreadable("no axis of its votes runs over the examples. One at a time may work.")


def _squashed_axis(layer: Layer, batched: Callable[[Tensor], Tensor], axes: list[int]) -> int:
    """With couplings that are all alike, D is the axis that c lacks, or that keeps one v / s."""
    last = layer.steps[-1]
    lacking = [axis for axis in axes if batched(last.weights).stride(axis) == 0]
    if len(lacking) == 1 or last.v is None:
        return (lacking or axes)[-1]
    ratio = batched(last.v).cpu().double() / batched(last.s).cpu().double()
    spread = {axis: float(ratio.std(dim=axis).nan_to_num().sum()) for axis in axes}
    least = min(axes, key=spread.__getitem__)
    return least if spread[least] < spread[axes[-1]] / 100 else axes[-1]


def _constant_axes(tensors: Sequence[Tensor], axes: list[int]) -> list[int]:
    def is_constant(values: Tensor, axis: int) -> bool:
        first = values.narrow(axis, 0, 1)
        return not values.stride(axis) or bool(values.isclose(first, 1e-5, 0, True).all())

    return [axis for axis in axes if all(is_constant(each, axis) for each in reversed(tensors))]
