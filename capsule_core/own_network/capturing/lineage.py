"""Where each number of a tensor came from.

Going back from a tensor, a call either arranges numbers or changes each where it stands, until one
mixes them, as a layer's weights or a sum do. That call's result is the tensor's origin. Other
numbers can be carried forward along the same way, to see where each ends up.
"""

from collections.abc import Collection, Iterable

import torch
from torch import Tensor

from capsule_core.own_network.capturing.tape import Node


def unarranged(node: Node) -> Node:
    """The call that last computed this tensor's numbers."""
    while node.arranges:
        node = max(_reals(node) or node.parents, key=lambda each: each.position)
    return node


def main_parent(node: Node) -> Node | None:
    """Of x * mask or x / x.norm(), this is x."""
    if node.applies_weights or "pool" in node.call:
        return None
    alike = (each for each in _reals(node) if each.value.shape == node.value.shape)
    return max(
        alike,
        key=lambda x: (unarranged(x).value.numel(), x.from_softmax, x.from_input),
        default=None,
    )


def way_to(nodes: Iterable[Node], stops: Collection[Node] = ()) -> list[Node]:
    """All that lies between these tensors and their origins, in the order in which it ran."""
    found = set(waiting := list(nodes))
    while waiting:
        node = waiting.pop()
        new = set(() if node in stops else _sources(node)) - found
        found |= new
        waiting += new
    return sorted(found, key=lambda each: each.position)


def origins(nodes: Iterable[Node]) -> list[Node]:
    return [each for each in way_to(nodes) if each.from_input and not _sources(each)]


def carried(node: Node, start: dict[Node, Tensor]) -> Tensor:
    """The ``start`` tensors, arranged as their nodes' numbers are in ``node``. The rest is zero."""
    like, way = next(iter(start.values())), way_to([node], start)
    last_use = {source: each for each in way if each not in start for source in _sources(each)}
    values = dict(start)
    for each in way:
        if each in start:
            continue
        sources = _sources(each)
        if not sources:
            values[each] = like.new_zeros(each.value.shape)
        else:
            values[each] = each.replay(values.__getitem__) if each.arranges else values[sources[0]]
        for source in sources:  # a loop that fills a tensor would otherwise keep every copy of it
            if last_use[source] is each:
                values.pop(source, None)
    return values[node]


def exact_type(like: Tensor, count: int) -> torch.dtype:
    """One in which sums of whole numbers up to ``count`` are exact. Apple's GPUs lack float64."""
    is_enough = like.device.type == "cpu" and count < 2**19
    return torch.float32 if is_enough or like.device.type == "mps" else torch.float64


def _reals(node: Node) -> list[Node]:
    return [each for each in node.parents if each.value.is_floating_point()]


def _sources(node: Node) -> list[Node]:
    if node.arranges:
        are_real = node.parents[0].value.is_floating_point()  # and not a mask's .float()
        return _reals(node) if are_real else []
    return [parent] if (parent := main_parent(node)) else []
