"""Which of ``forward``'s results names the class. Others may be reconstructions or features."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.own_network.capturing.layers import Layer
from capsule_core.own_network.capturing.tape import Node
from capsule_core.own_network.inputs import Inputs
from capsule_core.routing.trace import Trace


@dataclass(frozen=True)
class Answer:
    item: int  # among the tensors that forward returns
    shape: tuple[int, ...]  # (B, classes), or (B, classes, D) for capsules
    has_weights: bool = False  # whether more of them stand between the last routed layer and it
    is_probability: bool = False

    def scores(self, results: Sequence[Tensor]) -> Tensor:
        """(B, classes). The highest is the answer."""
        values = results[self.item].reshape(self.shape).float()
        if values.ndim == 3:
            values = torch.linalg.vector_norm(values, dim=2)
        if values.shape[1] == 1:  # one number for two classes
            return torch.cat([float(self.is_probability) - values, values], dim=1)
        return values


def find_answer(
    nodes: Sequence[Node], outputs: Sequence[Node], last: Layer, trace: Trace, inputs: Inputs
) -> Answer | None:
    after = {each.result for each in last.steps[-1].sums}
    weighted, chosen = set[Node](), set[Node]()  # a decoder is given a capsule chosen by its index
    for node in nodes:
        if not after.isdisjoint(node.parents):
            after.add(node)
            if node.applies_weights or not weighted.isdisjoint(node.parents):
                weighted.add(node)
            if node.value.dtype == torch.long or not chosen.isdisjoint(node.parents):
                chosen.add(node)

    batch, lengths = len(inputs), trace.lengths[:, -1].float()
    found: list[Answer] = []
    for item, node in enumerate(outputs):
        value, size = node.value, node.value.numel() // batch
        if node not in after or node in chosen or not size or value.numel() % batch:
            continue
        if node in weighted:
            if size in value.shape or size == 1:
                is_share = node.from_softmax and bool(((value >= 0) & (value <= 1)).all())
                is_picture = size * batch == inputs.main.numel()
                found += [] if is_picture else [Answer(item, (batch, size), True, is_share)]
        elif size == lengths.shape[1] and (batch == 1 or len(value) == batch):
            found.append(Answer(item, (batch, size)))
        elif value.numel() == trace.v[:, -1].numel() and trace.places is None:
            capsules = Answer(item, tuple(trace.v[:, -1].shape))
            own = capsules.scores([each.value for each in outputs]).cpu()
            found += [capsules] if own.allclose(lengths, rtol=0.01, equal_nan=True) else []
    return min(found, key=lambda each: (len(each.shape), each.has_weights), default=None)
