"""The routed layers on a tape. A layer is a run of weighted sums of the same votes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import torch
from torch import Tensor, nn

from capsule_core.own_network.capturing.squashing import squashed
from capsule_core.own_network.capturing.sums import WeightedSum, same, weighted_sums
from capsule_core.own_network.capturing.tape import Node


@dataclass(frozen=True)
class Layer:
    """Its axes are in the network's own order: ``...`` is B, J and D, somehow arranged."""

    module: nn.Module | None
    u_hat: Tensor  # (..., I)
    b: list[Tensor | None]  # for each iteration, (..., I); None where there was no softmax
    c: list[Tensor]  # (..., I)
    s: list[Tensor]  # (...)
    v: list[Tensor] | None  # (...); None if it could not be made out
    start: set[Node]  # what its first couplings were made from


@dataclass
class _Run:
    """The iterations over one tensor of votes."""

    sums: list[WeightedSum]
    turns: list[tuple[int, ...]]  # for each, the order of its axes that gives the first one's

    @property
    def votes(self) -> Tensor:
        return self.sums[0].votes


def find_layers(nodes: Sequence[Node], batch: int) -> list[Layer]:
    whole = 3 if batch == 1 else 4  # how many axes a layer's votes have
    layers = filter(None, (_layer(nodes, runs) for runs in _side_by_side(_runs(nodes), whole)))
    # One pass with too few axes is some other use of a softmax, such as pooling by attention.
    return [layer for layer in layers if len(layer.c) > 1 or layer.u_hat.ndim >= whole]


def _runs(nodes: Sequence[Node]) -> list[_Run]:
    runs: list[_Run] = []
    plain: list[WeightedSum] = []
    for each in weighted_sums(nodes):
        if each.votes.ndim < 2 or each.votes.shape[-1] < 2:
            continue
        if each.weights_node is None:
            plain.append(each)
            continue
        for run in reversed(runs):
            if each.result is not run.sums[-1].result and (turn := _turn(each.votes, run.votes)):
                run.sums.append(each)
                run.turns.append(turn)
                break
        else:
            # The first couplings come from a softmax, or are the same whatever the image.
            if each.logits is not None or not each.weights_node.from_images:
                runs.append(_Run([each], [tuple(range(each.votes.ndim))]))
    for run in runs:
        _add_unweighted_start(run, plain, nodes)
    return runs


def _turn(votes: Tensor, wanted: Tensor) -> tuple[int, ...] | None:
    if sorted(votes.shape) == sorted(wanted.shape) and votes.ndim <= 5:
        for order in permutations(range(votes.ndim - 1)):
            if same(votes.permute(*order, -1), wanted):
                return (*order, votes.ndim - 1)
    return None


def _add_unweighted_start(run: _Run, plain: list[WeightedSum], nodes: Sequence[Node]) -> None:
    """Some networks skip the first softmax, and begin with u_hat.sum(1) / J or u_hat.mean(1)."""
    weights = run.sums[0].weights_node
    assert weights
    for each in plain:
        turn = each.result.position < weights.position and _turn(each.votes, run.votes)
        if turn and each.result in weights.ancestors(each.result.position - 1):
            outputs = squashed(nodes[: weights.position], [each.result])
            if outputs is None or outputs[1] is not None or len(run.sums) > 1:
                run.sums.insert(0, each)
                run.turns.insert(0, turn)
            return


def _side_by_side(runs: list[_Run], whole: int) -> Iterator[list[_Run]]:
    """A loop over the classes, or over the images, leaves one run for each: gather those."""
    groups: list[list[_Run]] = []
    for run in runs:
        first = groups[-1][0] if groups else None
        if (
            first
            and run.votes.ndim < whole
            and (first.votes.shape, len(first.sums)) == (run.votes.shape, len(run.sums))
        ):
            groups[-1].append(run)
        else:
            groups.append([run])
    yield from groups


def _layer(nodes: Sequence[Node], runs: list[_Run]) -> Layer | None:
    def joined(parts: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(parts)) if len(parts) > 1 else parts[0]

    u_hat = joined([run.votes for run in runs])
    count = len(runs[0].sums)
    b: list[Tensor | None] = []
    c, s, v = list[Tensor](), list[Tensor](), list[Tensor]()
    for t in range(count):
        sums, turn = [run.sums[t] for run in runs], runs[0].turns[t]
        outputs = squashed(nodes, [each.result for each in sums])
        if count == 1 and (outputs is None or outputs[1] is None):
            return None  # a weighted sum with neither a loop nor a squash, as in attention
        own_s, own_v = outputs or (torch.cat([x.result.value.flatten() for x in sums]), None)

        def shaped(
            flat: Tensor, sums: list[WeightedSum] = sums, turn: tuple[int, ...] = turn
        ) -> Tensor:
            parts = flat.view(len(sums), *sums[0].votes.shape[:-1])
            return joined([part.permute(turn[:-1]) for part in parts])

        s.append(shaped(own_s))
        # With no squash in the loop, what is measured from the last s is only its length.
        never_squashed = len(v) == t > 0 and all(map(same, s, v))
        if outputs or never_squashed:
            v.append(shaped(own_s if own_v is None else own_v))
        weights = [each.weights.permute(turn) for each in sums if each.weights is not None]
        c.append(joined(weights) if weights else _implied_couplings(u_hat, s[-1]))
        logits = [each.logits.permute(turn) for each in sums if each.logits is not None]
        b.append(joined(logits) if len(logits) == len(sums) else None)

    if count == 1 and b[0] is None and c[0].min() < c[0].max():
        return None  # fixed weights, such as those that make the votes
    first = runs[0].sums[0]
    start = (
        {x for x in first.weights_node.ancestors() if not x.from_images}
        if first.weights_node
        else set()
    )
    return Layer(first.result.module, u_hat, b, c, s, v if len(v) == count else None, start)


def _implied_couplings(u_hat: Tensor, s: Tensor) -> Tensor:
    """The one number by which a plain sum of the votes was multiplied."""
    total = u_hat.double().sum(dim=-1)
    share = ((s * total).sum() / total.square().sum()).nan_to_num()
    nearest = 1 / (1 / share).round()  # it is 1, 1 / I or 1 / J, but for rounding
    return (nearest if share.isclose(nearest, rtol=1e-3) else share).to(s.dtype).expand_as(u_hat)
