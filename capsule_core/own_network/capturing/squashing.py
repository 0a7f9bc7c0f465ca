"""Following a weighted sum through whatever the network uses as its squash, to s and v.

A squash multiplies s by something that it computed from s. So each later tensor is of one of four
kinds, and the last one to be scaled by a measure of s is v.
"""

from collections.abc import Sequence
from enum import Enum, auto

import torch
from torch import Tensor

from capsule_core.own_network.capturing.lineage import unarranged
from capsule_core.own_network.capturing.tape import Node


class _Kind(Enum):
    S = auto()  # the sum, perhaps moved, scaled by a constant, or with a bias
    OF_S = auto()  # measured from s, such as ‖s‖²
    V = auto()  # s, scaled by such a measure
    OF_V = auto()  # whatever uses v: the lengths, the decoder, the next layer


_ARITHMETIC = ("add", "sub", "mul", "div", "neg")
_ACTIVATIONS = (
    *("clamp", "clip", "gelu", "hardtanh", "layer_norm", "leaky_relu", "normalize", "relu"),
    *("sigmoid", "sign", "silu", "softmax", "softsign", "tanh"),
)
_GUARDS = ("masked_fill", "nan_to_num", "where")  # against a length of zero


def squashed(nodes: Sequence[Node], sums: Sequence[Node]) -> tuple[Tensor, Tensor | None] | None:
    """(s, v), each flat and in the order of the sums' numbers. There may be a sum for each class.

    v is None if s is used as it is. There is no result if v cannot be made out.
    """
    s = torch.cat([node.value.flatten() for node in sums])
    v, found = torch.zeros_like(s), torch.zeros_like(s, dtype=torch.bool)
    kinds = dict.fromkeys(sums, _Kind.S)
    # For each number of a tensor of kind S or V, which number of s it stands for; −1 for none.
    parts = torch.split(
        torch.arange(len(s), device=s.device), [node.value.numel() for node in sums]
    )
    places = {node: part.view(node.value.shape) for node, part in zip(sums, parts, strict=True)}

    def place(node: Node) -> Tensor:
        return places[node] if node in places else torch.full(node.value.shape, -1, device=s.device)

    def put(flat: Tensor, node: Node) -> Tensor:
        where = places[node] >= 0
        return flat.to(node.value.dtype).index_put((places[node][where],), node.value[where])

    is_unknown = False
    for node in nodes[min(each.position for each in sums) + 1 :]:
        known = [parent for parent in node.parents if parent in kinds]
        if node in kinds or not known:
            continue
        if node.arranges:
            kinds[node] = kinds[known[-1]]
            is_placed = any(each in places for each in known) and node.value.numel() <= len(s)
            if is_placed and node.call != "unfold":
                places[node] = node.replay(place)
            continue
        if _meets_the_votes(node, known):  # so this is line 7
            if any(kinds[x] is _Kind.OF_S and x.value.numel() >= len(s) for x in known):
                is_unknown = True  # it was made from s, in a way that we do not follow
            elif (
                kinds.get(used := unarranged(known[0])) is _Kind.S
                and used in places
                and not found.any()
            ):
                s = put(s, used)
            continue
        kinds[node], source = _kind(node, {parent: kinds[parent] for parent in known})
        if source not in places or source.value.shape != node.value.shape:
            continue
        places[node] = places[source]
        if kinds[node] is _Kind.V and not _comes_after_the_squash(node, known):
            v = put(v, node)
            found[places[node][places[node] >= 0]] = True
            if kinds[source] is _Kind.S:
                s = put(s, source)
    if found.all():
        return s, v
    return None if found.any() or is_unknown else (s, None)


def _meets_the_votes(node: Node, known: list[Node]) -> bool:
    """And not something as small as s, such as a count of words by which s is divided."""
    others = [each for each in node.parents if each.from_input and each not in known]
    keeps_shape = node.call in (*_ARITHMETIC, *_GUARDS) and node.value.shape == known[0].value.shape
    is_tiled = known[0].arranges and node.value.numel() > unarranged(known[0]).value.numel()
    return bool(others) and (not keeps_shape or (is_tiled and node.call != "div"))


def _kind(node: Node, parents: dict[Node, _Kind]) -> tuple[_Kind, Node | None]:
    """And the tensor of kind S or V that it was made from, number by number."""
    vectors = [each for each in node.parents if parents.get(each) in (_Kind.S, _Kind.V)]
    if _Kind.OF_V not in parents.values() and len(vectors) == 1:
        (source,) = vectors
        divides = node.call == "div" and source is not node.parents[0]
        if node.call in _ARITHMETIC and len(parents) == 1 and not divides:
            return parents[source], source
        if (node.call in ("mul", "div") and not divides) or _scales_by_einsum(node, source):
            return _Kind.V, source
        if node.call in _ACTIVATIONS and parents[source] is _Kind.S:
            return _Kind.V, source
        if node.call in _GUARDS:
            return parents[source], source
    if node.call == "where" and len(vectors) == 2 and _Kind.OF_V not in parents.values():
        return _Kind.V, max(vectors, key=lambda each: parents[each] is _Kind.V)
    uses_v = {_Kind.V, _Kind.OF_V} & set(parents.values())
    is_choice = node.value.dtype == torch.long  # of the longest, for the decoder's mask
    return _Kind.OF_V if uses_v or is_choice else _Kind.OF_S, None


def _scales_by_einsum(node: Node, source: Node) -> bool:
    equation = node.argument(0) if node.call == "einsum" else None
    if not isinstance(equation, str):
        return False
    inputs, _, output = equation.replace(" ", "").partition("->")
    return (output, source) in zip(inputs.split(","), node.parents, strict=False)


def _comes_after_the_squash(node: Node, known: list[Node]) -> bool:
    """Such as v + 1e-9 before a length is taken, but not a factor on the line of the squash."""
    is_factor = node.call in ("mul", "div") and len(node.parents) == 1
    in_the_squash = is_factor and node.line == known[0].line
    return node.call in _ARITHMETIC and len(known) == 1 and not in_the_squash
