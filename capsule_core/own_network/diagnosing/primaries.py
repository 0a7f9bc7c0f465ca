"""Whether the first capsules are made properly, judged by the way that their numbers came."""

from collections.abc import Iterator

import torch
from torch import Tensor

from capsule_core.own_network.capturing.lineage import carried, main_parent, origins, way_to
from capsule_core.own_network.capturing.tape import Node
from capsule_core.own_network.capturing.voters import Voters
from capsule_core.own_network.checking import Finding
from capsule_core.own_network.diagnosing.remarks import remark

_MEASURES = ("einsum", "frobenius_norm", "mean", "norm", "sum", "vecdot", "vector_norm")
_SCALINGS = ("div", "einsum", "mul", "normalize")
_NO_SQUASH = ("add", "batch_norm", "dropout", "leaky_relu", "relu")  # none of these can be one


def primary_faults(voters: Voters, should_be_squashed: bool) -> Iterator[Finding]:
    makers = origins(voters.operands)
    way, dimensions = way_to(voters.operands), voters.index.shape[-1]
    if not makers or dimensions < 2:
        return
    if _mixes_places(voters, makers):
        yield remark("primary_mixes_places")

    squashes = {node: size for node in way if (size := _measured_together(node, makers))}
    longest = float(voters.u.float().norm(dim=-1).max())
    if squashes:
        fitting = (node for node, size in squashes.items() if size == dimensions)
        if not any(_scales_whole_capsules(voters, node) for node in fitting):
            yield remark("primary_squash_wrong_axis", dimensions=dimensions)
    # Words and the states of a recurrent network are often used as they are, and on purpose.
    elif should_be_squashed and all(_is_feature_map(x) or x.call == "linear" for x in makers):
        is_plain = all(
            x in makers or x.arranges or x.call in _NO_SQUASH or not x.from_input for x in way
        )
        if is_plain or longest > 1.01:
            yield remark("primary_not_squashed", got=longest)


def _is_feature_map(node: Node) -> bool:
    """(B, channels, *places)."""
    return (node.call.startswith("conv") or "pool" in node.call) and node.value.ndim > 2


def _mixes_places(voters: Voters, makers: list[Node]) -> bool:
    if not all(map(_is_feature_map, makers)):
        return False

    def places(maps: Tensor) -> Tensor:
        numbers = torch.arange(maps[0, 0].numel(), dtype=torch.float32, device=maps.device)
        return numbers.view(maps.shape[2:]).expand(maps.shape)

    start = {each: places(each.value) for each in makers}
    found = voters.gathered(lambda operand: carried(operand, start))
    return bool((found != found[..., :1]).any())


def _measured_together(node: Node, makers: list[Node]) -> int | None:
    """If this call scales numbers by a length, how many numbers each length was taken over."""
    if node.call not in _SCALINGS or not (scaled := main_parent(node)):
        return None
    if node.call == "normalize":
        axis = node.argument(2, "dim")
        return node.value.shape[axis] if isinstance(axis, int) else None
    # Back through the factor, but not through weights: a gate or an attention is no squash.
    first = min(each.position for each in makers)
    seen, waiting = {scaled}, [each for each in node.parents if each is not scaled]
    while waiting:
        each = waiting.pop()
        if each in seen or each.position <= first or each.applies_weights:
            continue
        if each.call in _MEASURES and _is_of_squares(each):
            return each.parents[0].value.numel() // each.value.numel()
        seen.add(each)
        waiting += each.parents
    return None


def _is_of_squares(measure: Node) -> bool:
    """As a length is. The mean of squares belongs to a normalising layer, and not to a squash."""
    terms = measure if measure.call in ("einsum", "vecdot") else measure.parents[0]
    is_square = terms.call in ("pow", "square") or terms.parents[:1] * 2 == terms.parents
    return "norm" in measure.call or (is_square and measure.call != "mean")


def _scales_whole_capsules(voters: Voters, node: Node) -> bool:
    """Whether all numbers of a capsule were multiplied by the same factor."""
    scaled = main_parent(node)
    assert scaled
    start = {node: node.value.float() / scaled.value.float()}
    factors = voters.gathered(lambda operand: carried(operand, start))
    known = factors.isfinite() & (factors != 0)
    highest, lowest = factors.where(known, -torch.inf), factors.where(known, torch.inf)
    spread = 1 + max(8 * torch.finfo(node.value.dtype).eps, 1e-3)
    return bool((highest.amax(dim=-1) > spread * lowest.amin(dim=-1)).float().mean() < 0.05)
