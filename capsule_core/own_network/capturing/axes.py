"""Putting a layer's axes in our order: examples, inputs, outputs, dimensions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.own_network.capturing.layers import Layer
from capsule_core.routing.trace import Trace


class _BatchAxis(NamedTuple):
    """Where the examples lie. They may share an axis with the outputs, as torch.bmm needs."""

    axis: int
    slowest: bool

    def in_front(self, values: Tensor, batch: int) -> Tensor:
        split = torch.unflatten(values, self.axis, (batch, -1) if self.slowest else (-1, batch))
        moved = split.movedim(self.axis + (not self.slowest), 0)
        return moved.squeeze(self.axis + 1)


def as_trace(layer: Layer, batch: int, other_votes: Callable[[], Tensor]) -> Trace:
    """``other_votes`` runs the network with its first image changed, if need be."""
    where = _batch_axis(layer.u_hat, batch, other_votes) if batch > 1 else None

    def batched(values: Tensor) -> Tensor:
        return where.in_front(values, batch) if where else values[None]

    if batched(layer.u_hat).ndim != 4:
        sizes = " × ".join(map(str, batched(layer.u_hat).shape[1:]))
        raise unreadable(
            f"one example's votes are {sizes}, which is not outputs, dimensions and inputs. (A "
            "convolutional capsule layer routes once for each place, and a trace holds only one.)"
        )
    if layer.v is None:
        raise unreadable("no tensor that follows the weighted sum s is s times a measure of s.")
    # One coupling serves all of a vote's dimensions.
    constant = [axis for axis in _constant_axes([batched(c) for c in layer.c]) if axis]
    if not constant:
        raise unreadable(
            "its couplings differ from one dimension of a vote to the next. In Procedure 1, the "
            "agreement is summed over the dimensions, and so a vote has one coupling."
        )
    dimensions = constant[0] if len(constant) == 1 else _squashed_axis(layer, batched)

    def vectors(values: Tensor) -> Tensor:
        return batched(values).movedim(dimensions, 2)  # (B, J, D), and I after them if it has one

    def pairs(values: Tensor) -> Tensor:
        return vectors(values)[:, :, 0].transpose(1, 2)  # (B, I, J)

    c = torch.stack([pairs(each) for each in layer.c], dim=1)
    b = [None if each is None else pairs(each) for each in layer.b]
    if b[0] is None and len(b) > 1 and b[1] is not None and c[:, 0].min() == c[:, 0].max():
        b[0] = torch.zeros_like(b[1])  # equal couplings, written out in place of softmax(0)
    known = [each for each in b if each is not None]
    return Trace.from_arrays(
        vectors(layer.u_hat).permute(0, 3, 1, 2),
        b=torch.stack(known, dim=1) if len(known) == len(b) else None,
        c=c,
        s=torch.stack([vectors(each) for each in layer.s], dim=1),
        v=torch.stack([vectors(each) for each in layer.v], dim=1),
    )


def unreadable(reason: str) -> InputError:
    return InputError(
        "unreadable_routing",
        f"The routing was found, but cannot be read: {reason} Record the numbers in your own "
        "code, and give them to Trace.from_arrays(u_hat, b=b, c=c, s=s, v=v).",
    )


def _batch_axis(u_hat: Tensor, batch: int, other_votes: Callable[[], Tensor]) -> _BatchAxis:
    sizes = u_hat.shape[:-1]
    exact = [axis for axis, size in enumerate(sizes) if size == batch]
    if len(exact) == 1 and len(sizes) == 3:
        return _BatchAxis(exact[0], slowest=True)
    # Ten images and ten classes look alike, so see which votes change with the first image.
    other = other_votes()
    if other.shape == u_hat.shape:
        change = (other.float() - u_hat.float()).nan_to_num(0, 0, 0).abs()
        for axis, size in enumerate(sizes):
            for where in (_BatchAxis(axis, True), _BatchAxis(axis, False)):
                if size % batch == 0:
                    by_example = where.in_front(change, batch).flatten(1).sum(dim=1)
                    if by_example[0] > 5 * by_example[1:].max():
                        return where
    raise unreadable("no axis of its votes runs over the images. One image at a time may work.")


def _squashed_axis(layer: Layer, batched: Callable[[Tensor], Tensor]) -> int:
    """With couplings that are all alike, D is the axis that c lacks, or that keeps one v / s."""
    lacking = [axis for axis in (1, 2) if batched(layer.c[-1]).stride(axis) == 0]
    if len(lacking) == 1:
        return lacking[0]
    assert layer.v
    ratio = batched(layer.v[-1]).double() / batched(layer.s[-1]).double()
    spread = [float(ratio.std(dim=axis).nan_to_num().sum()) for axis in (1, 2)]
    return 1 if spread[0] < spread[1] / 100 else 2


def _constant_axes(couplings: Sequence[Tensor]) -> list[int]:
    """The axes, other than the inputs', along which these never change."""

    def is_constant(c: Tensor, axis: int) -> bool:
        first = c.narrow(axis, 0, 1)
        return c.stride(axis) == 0 or bool(c.isclose(first, 1e-5, 0, equal_nan=True).all())

    axes = range(couplings[0].ndim - 1)
    return [axis for axis in axes if all(is_constant(c, axis) for c in couplings)]
