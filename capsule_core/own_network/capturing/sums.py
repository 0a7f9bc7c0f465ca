"""Sums of products on a tape, however they were spelt. Line 5 of Procedure 1 is one of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from string import ascii_letters

import torch
from torch import Tensor

from capsule_core.own_network.capturing.tape import SOFTMAXES, Node

# What may stand between a softmax and the sum, as in exp(b) / exp(b).sum() or c * mask.
ADJUSTING = ("add", "clamp", "div", "dropout", "masked_fill", "mul", "nan_to_num", "where")


@dataclass(frozen=True)
class Factor:
    node: Node
    # To (..., I): the sum's axes that are longer than 1, and then all the summed ones.
    lined_up: Callable[[Tensor], Tensor]

    @cached_property
    def value(self) -> Tensor:
        return self.lined_up(self.node.value)

    @cached_property
    def logits(self) -> Tensor | None:
        b = logits(self.node)
        return None if b is None else self.lined_up(b)


@dataclass(frozen=True)
class WeightedSum:
    result: Node
    votes: Factor
    weights: Factor | None = None  # None if the votes were added up without any
    mask: Factor | None = None  # of c * u_hat * mask


def weighted_sums(nodes: Sequence[Node]) -> Iterator[WeightedSum]:
    summed_again = {node.parents[0] for node in nodes if _is_sum(node)}
    for node in nodes:
        if node.from_input and node.value.is_floating_point() and node not in summed_again:
            if _is_sum(node):
                yield from _explicit_sum(node)
            elif node.call in ("matmul", "einsum", "vecdot") and len(node.parents) == 2:
                yield from _contraction(node)
            elif node.call == "einsum" and (pair := _with_votes_formed(node)):
                yield from (replace(each, result=node) for each in _contraction(pair))


def _is_sum(node: Node) -> bool:
    return node.call in ("sum", "mean") and bool(node.parents)


def _explicit_sum(result: Node) -> Iterator[WeightedSum]:
    """(c * u_hat).sum(dim), with any rearranging between the two."""
    sums, terms = [], result
    while _is_sum(terms):
        sums.append(terms)
        terms = terms.parents[0]
    kept, summed = list(range(terms.value.ndim)), []
    for each in reversed(sums):
        dim = each.argument(1, "dim", "axis")
        if not kept or not isinstance(dim, int | tuple | list):
            return
        axes = [kept[axis] for axis in ([dim] if isinstance(dim, int) else dim)]
        summed += [axis for axis in axes if axis not in summed]
        if each.value.ndim < len(kept):
            kept = [axis for axis in kept if axis not in axes]
    order = [axis for axis in range(terms.value.ndim) if axis not in summed] + sorted(summed)

    path, product = [], terms
    while product.arranges and len(product.parents) == 1:
        path.append(product)
        product = product.parents[0]

    def lined_up(factor: Tensor) -> Tensor:
        factor = factor.expand(product.value.shape)
        for step in reversed(path):
            factor = step.replay(lambda _, factor=factor: factor)  # type: ignore[misc]
        return _flattened(factor.permute(order), len(summed))

    if product.call == "mul" and len(product.parents) == 2:
        for votes, weights in (product.parents, product.parents[::-1]):
            if _could_be(votes, weights, product.value.numel()):
                factors = _coupled(votes) if logits(weights) is None else None
                nodes = (*(factors or [votes]), weights)
                yield WeightedSum(result, *(Factor(each, lined_up) for each in nodes))
    elif product.call in ("mul", "div") and len(product.parents) == 1:  # by a plain number
        yield WeightedSum(result, Factor(product.parents[0], lined_up))
    else:
        yield WeightedSum(result, Factor(product, lined_up))


def _coupled(node: Node) -> tuple[Node, Node] | None:
    """(votes, couplings), if this is already their product."""
    if node.call != "mul" or len(node.parents) != 2:
        return None
    couplings, votes = sorted(node.parents, key=lambda each: each.value.numel())
    is_coupled = _could_be(votes, couplings, node.value.numel()) and logits(couplings) is not None
    return (votes, couplings) if is_coupled else None


def _contraction(result: Node) -> Iterator[WeightedSum]:
    """matmul, einsum and their kin."""
    *sides, kept = _equation(result)
    sizes: dict[str, int] = {}
    for node, axes in zip(result.parents, sides, strict=True):
        if len(set(axes)) != node.value.ndim:
            return
        for axis, size in zip(axes, node.value.shape, strict=True):
            sizes[axis] = max(sizes.get(axis, 1), size)
    order = kept + "".join(axis for axis in sizes if axis not in kept)

    def lined_up(factor: Tensor, axes: str) -> Tensor:
        absent = "".join(axis for axis in order if axis not in axes)
        whole = factor[(..., *[None] * len(absent))].permute(
            [(axes + absent).index(x) for x in order]
        )
        return _flattened(whole.expand([sizes[axis] for axis in order]), len(order) - len(kept))

    for n in (0, 1):
        votes, weights = result.parents[n], result.parents[1 - n]
        if len(order) > len(kept) and _could_be(votes, weights, math.prod(sizes.values())):
            yield WeightedSum(
                result,
                Factor(votes, partial(lined_up, axes=sides[n])),
                Factor(weights, partial(lined_up, axes=sides[1 - n])),
            )


def _with_votes_formed(node: Node) -> Node | None:
    """einsum(c, W, u), which saves memory, as if it had been einsum(c, einsum(W, u))."""
    written = node.argument(0)
    if len(node.parents) != 3 or not isinstance(written, str) or "..." in written:
        return None
    inputs, _, kept = written.replace(" ", "").partition("->")
    factors = zip(node.parents, inputs.split(","), strict=True)
    (c, of_c), (first, left), (second, right) = sorted(factors, key=lambda x: logits(x[0]) is None)
    if logits(c) is None or first.from_input == second.from_input:
        return None
    axes = "".join(sorted({*left, *right} & {*of_c, *kept}))
    making = (f"{left},{right}->{axes}", first, second)
    value = torch.einsum(making[0], first.value, second.value)
    votes = replace(node, value=value, arguments=making, parents=(first, second))
    return replace(node, arguments=(f"{of_c},{axes}->{kept}", c, votes), parents=(c, votes))


def _equation(node: Node) -> tuple[str, str, str]:
    """The axes of both factors and of the result, in einsum's letters."""
    first, second = (parent.value.ndim for parent in node.parents)
    written = node.arguments[0] if node.call == "einsum" and node.arguments else ""
    if node.call == "matmul":
        left = "...mk" if first > 1 else "k"
        right = "...kn" if second > 1 else "k"
        written = f"{left},{right}->..." + "m" * (first > 1) + "n" * (second > 1)
    elif node.call == "vecdot" and node.options.get("dim", -1) == -1:
        written = "...k,...k->..."
    if not isinstance(written, str) or written.count(",") != 1:
        return "", "", ""
    inputs, arrow, output = written.replace(" ", "").partition("->")
    if not arrow:
        output = "..." + "".join(sorted(x for x in inputs if x.isalpha() and inputs.count(x) == 1))
    unused = "".join(letter for letter in ascii_letters if letter not in written)

    def spelt_out(axes: str, count: int) -> str:
        return axes.replace("...", unused[: count - len(axes.replace("...", ""))][::-1])

    left, right = inputs.split(",")
    return spelt_out(left, first), spelt_out(right, second), spelt_out(output, node.value.ndim)


def _could_be(votes: Node, weights: Node, products: int) -> bool:
    """Each vote is multiplied once; a coupling serves all of a vote's dimensions."""
    if not votes.from_input or votes.value.numel() != products or votes is weights:
        return False
    return weights.value.numel() < products or logits(votes) is None


def _flattened(factor: Tensor, summed: int) -> Tensor:
    kept = [size for size in factor.shape[: factor.ndim - summed] if size > 1]
    return factor.reshape(*kept, -1)


def logits(node: Node) -> Tensor | None:
    """What went into the softmax that made this tensor, arranged as this tensor is."""
    if not node.from_softmax:
        return None
    first = node.parents[0]
    if node.arranges:
        moved = {each: logits(each) for each in node.parents if each.value.is_floating_point()}
        known = {each: b for each, b in moved.items() if b is not None}
        return node.replay(known.__getitem__) if known and len(known) == len(moved) else None
    if node.call in SOFTMAXES:
        return (_before_shift(first) if node.call == "exp" else first).value
    if node.call in ADJUSTING:
        for each in node.parents[: 1 if node.call == "div" else None]:
            if each.value.shape == node.value.shape and (b := logits(each)) is not None:
                return b
    return None


def _before_shift(node: Node) -> Node:
    """b, given log_softmax(b), b − max(b) or b − logsumexp(b)."""
    if node.call == "sub" and len(node.parents) == 2:
        b, shift = node.parents
        shifted = shift.value.numel() < b.value.numel() and b in shift.ancestors(b.position - 1)
        return b if shifted else node
    return node.parents[0] if node.call == "log_softmax" else node


def same(first: Tensor, second: Tensor) -> bool:
    """Equal, with NaN equal to itself: a network's numbers may be wrong."""
    if first.shape != second.shape:
        return False
    second = second.to(first.dtype)
    return torch.equal(first, second) or (
        bool(first.isnan().any()) and torch.equal(first.nan_to_num(), second.nan_to_num())
    )
