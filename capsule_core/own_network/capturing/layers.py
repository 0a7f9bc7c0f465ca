"""The routed layers on a tape. A layer is a run of weighted sums of the same votes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, zip_longest

import torch
from torch import Tensor

from capsule_core.own_network.capturing.lineage import (
    carried,
    main_parent,
    origins,
    unarranged,
    way_to,
)
from capsule_core.own_network.capturing.squashing import squashed
from capsule_core.own_network.capturing.sums import (
    ADJUSTING,
    Factor,
    WeightedSum,
    same,
    weighted_sums,
)
from capsule_core.own_network.capturing.tape import Node


@dataclass
class _Run:
    """The iterations over one tensor of votes."""

    votes: Factor
    sums: list[WeightedSum]
    turns: list[tuple[int, ...]]  # for each, the order of its axes that gives the votes' own


@dataclass(frozen=True)
class Step:
    """One iteration. Its axes are the network's own: ``...`` is B, J, D and any places."""

    sums: list[WeightedSum]  # several, if a loop runs over the classes or the examples
    weights: Tensor  # (..., I)  by which the votes were multiplied
    b: Tensor | None  # (..., I); None where there was no softmax
    shares: Tensor | None  # (..., I)  the first stage of the weights that summed to 1 over outputs
    sources: list[Node]  # the calls that made the couplings
    s: Tensor  # (...)
    v: Tensor | None  # (...); s itself if it was not squashed, and None if it cannot be made out


@dataclass(frozen=True)
class Layer:
    runs: list[_Run]
    steps: list[Step]

    @property
    def votes_nodes(self) -> list[Node]:
        return [run.votes.node for run in self.runs]

    def like_votes(self, value: Callable[[Node], Tensor]) -> Tensor:
        """(..., I), from a tensor in the shape of each of ``votes_nodes``."""
        return _joined([run.votes.lined_up(value(run.votes.node)) for run in self.runs])

    @cached_property
    def u_hat(self) -> Tensor:
        return _joined([run.votes.value for run in self.runs])

    @property
    def result(self) -> Node:
        return self.steps[-1].sums[-1].result

    @property
    def start(self) -> set[Node]:
        """What the first couplings were made from. A mask's way there ends at its booleans."""
        first = self.steps[0].sums[0].weights
        found = set(waiting := [first.node] if first else [])
        while waiting:
            new = {x for x in waiting.pop().parents if x.value.is_floating_point()} - found
            found |= new
            waiting += new
        return found

    @property
    def starts_from_the_input(self) -> bool:
        """Whether the first couplings were made from the votes, or from what made those."""
        makers = origins(self.votes_nodes)
        earlier = {x for maker in makers for x in maker.ancestors() if x.applies_weights}
        first = self.steps[0].weights
        is_uneven = bool(((first != first.max()) & (first > 0)).any())  # b may be 0 * u_hat
        return is_uneven and not self.start.isdisjoint({*makers, *earlier})

    def follows(self, other: "Layer") -> bool:
        return other.result in self.votes_nodes[-1].ancestors(other.result.position - 1)

    def held(self, iteration: int | None) -> dict[int, Tensor]:
        """By their turns, what calls must give for c to stay as in that iteration, or even."""
        kept = [] if iteration is None else self.steps[iteration].sources
        replaced = {}
        for step in self.steps[0 if iteration is None else iteration + 1 :]:
            for source, own in zip_longest(step.sources, kept[: len(step.sources)]):
                # The first c may lack the batch axis, or not be made at all. It is then even.
                fits = own and own.value.shape == source.value.shape[-own.value.ndim :]
                replaced[source.turn] = own.value if fits else source.value.nanmean()
        return replaced


def find_layers(nodes: Sequence[Node], batch: int) -> list[Layer]:
    whole = 3 if batch == 1 else 4  # how many axes a layer's votes have, at least
    layers: dict[frozenset[Node], Layer] = {}
    for runs in _side_by_side(_runs(nodes), whole):
        # Other sums over the same votes measure their agreement or their spread.
        source = frozenset(origins(run.votes.node for run in runs))
        if source in layers and len(layers[source].steps) >= len(runs[0].sums):
            continue
        # One pass with too few axes is some other use of a softmax, such as pooling by attention.
        is_whole = runs[0].votes.value.ndim + (len(runs) > 1) >= whole
        if (len(runs[0].sums) > 1 or is_whole) and (layer := _layer(nodes, runs)):
            layers[source] = layer
    return sorted(layers.values(), key=lambda each: each.result.position)


def _runs(nodes: Sequence[Node]) -> list[_Run]:
    runs: list[_Run] = []
    plain: list[WeightedSum] = []
    taken: set[Node] = set()  # the origins of votes that have a run
    for each in weighted_sums(nodes):
        if each.weights is None:
            plain.append(each)
            continue
        is_fixed = not each.weights.node.from_input
        if is_fixed and (each.weights.node.value < 0).any():
            continue  # W, making the votes
        votes = each.votes.value
        if votes.ndim < 2 or votes.shape[-1] < 2:
            continue
        for run in reversed(runs):
            if each.result is not run.sums[-1].result and (turn := _turn(votes, run.votes.value)):
                run.sums.append(each)
                run.turns.append(turn)
                break
        else:
            # Couplings are the same whatever the input, or come from a softmax, or at least are
            # never negative, as the outputs are by which a sum over dimensions weights the votes.
            source = set(origins([each.votes.node]))
            is_softmax = each.weights.logits is not None
            is_new = source.isdisjoint(taken) and not (each.weights.node.value < 0).any()
            if is_fixed or is_softmax or is_new:
                runs.append(_Run(each.votes, [each], [tuple(range(votes.ndim))]))
                taken |= source
    for run in runs:
        _add_unweighted_start(run, plain, nodes)
    return runs


def _turn(votes: Tensor, wanted: Tensor) -> tuple[int, ...] | None:
    if sorted(votes.shape) == sorted(wanted.shape):
        for order in permutations(range(votes.ndim - 1)):
            if same(votes.permute(*order, -1), wanted):
                return (*order, votes.ndim - 1)
    return None


def _add_unweighted_start(run: _Run, plain: list[WeightedSum], nodes: Sequence[Node]) -> None:
    """Some networks skip the first softmax, and begin with u_hat.sum(1) / J or u_hat.mean(1)."""
    assert run.sums[0].weights
    weights, votes = run.sums[0].weights.node, run.votes.value
    earlier = weights.ancestors()
    for each in plain:
        fits = each.result in earlier and each.votes.node.value.numel() == votes.numel()
        if fits and (turn := _turn(each.votes.value, votes)):
            outputs = squashed(nodes[: weights.position], [each.result])
            if outputs is None or outputs[1] is not None or len(run.sums) > 1:
                run.sums.insert(0, each)
                run.turns.insert(0, turn)
            return


def _side_by_side(runs: list[_Run], whole: int) -> Iterator[list[_Run]]:
    """A loop over the classes, or over the images, leaves one run for each: gather those."""
    groups: list[list[_Run]] = []
    for run in runs:
        first, shape = groups[-1][0] if groups else None, run.votes.value.shape
        if (
            first
            and len(shape) < whole
            and (first.votes.value.shape, len(first.sums)) == (shape, len(run.sums))
        ):
            groups[-1].append(run)
        else:
            groups.append([run])
    yield from groups


def _layer(nodes: Sequence[Node], runs: list[_Run]) -> Layer | None:
    steps = [_step(nodes, runs, t) for t in range(len(runs[0].sums))]
    only = steps[0]
    if len(steps) == 1:
        if only.shares is None and (only.v is None or only.v is only.s):
            return None  # no loop, no squash and no choice among outputs: plain attention
        if only.b is None and only.shares is None and only.weights.min() < only.weights.max():
            return None  # weights, but not couplings
    return Layer(runs, steps)


def _step(nodes: Sequence[Node], runs: list[_Run], t: int) -> Step:
    sums, turn = [run.sums[t] for run in runs], runs[0].turns[t]

    def shaped(flat: Tensor) -> Tensor:
        parts = flat.view(len(sums), *sums[0].votes.value.shape[:-1])
        return _joined([part.permute(turn[:-1]) for part in parts])

    def turned(parts: Sequence[Tensor | None]) -> Tensor | None:
        known = [part.permute(turn) for part in parts if part is not None]
        return _joined(known) if len(known) == len(sums) else None

    outputs = squashed(nodes, [each.result for each in sums])
    own_s, own_v = outputs or (torch.cat([x.result.value.flatten() for x in sums]), None)
    s = shaped(own_s)
    v = None if outputs is None else s if own_v is None else shaped(own_v)
    factors = [each.weights for each in sums if each.weights]
    weights, mask = (
        turned([x.value for x in factors]),
        turned([x.mask.value if x.mask else None for x in sums]),
    )
    if weights is None:
        u_hat = _joined([run.votes.value for run in runs])
        return Step(sums, _implied_couplings(u_hat, s), None, None, [], s, v)
    shares, sources = zip(*map(_couplings, factors), strict=True)
    weights = weights if mask is None else weights * mask
    b = turned([each.logits for each in factors])
    return Step(sums, weights, b, turned(shares), list(sources), s, v)


def _couplings(weights: Factor) -> tuple[Tensor | None, Node]:
    """Back from the weights to where each voter first shared itself out, or else to a softmax."""
    stages, way = [unarranged(weights.node)], way_to([weights.node])
    while stages[-1].call in ADJUSTING and (parent := main_parent(stages[-1])):
        stages.append(unarranged(parent))
    for stage in (each for each in reversed(stages) if each in way):
        values = weights.lined_up(carried(weights.node, {stage: stage.value}))
        if sums_to_one(values):
            return values, stage
    return None, stages[0 if weights.logits is None else -1]


def sums_to_one(values: Tensor) -> list[int]:
    """The axes, other than the inputs', along which these are shares of a whole."""
    axes = (axis for axis in range(values.ndim - 1) if values.stride(axis) or values.max() < 1)
    totals = {axis: values.sum(dim=axis).float() for axis in axes}
    return [axis for axis, total in totals.items() if ((total - 1).abs() < 0.02).all()]


def _implied_couplings(u_hat: Tensor, s: Tensor) -> Tensor:
    """The one number by which a plain sum of the votes was multiplied."""
    total = u_hat.cpu().double().sum(dim=-1)
    share = ((s.cpu() * total).sum() / total.square().sum()).nan_to_num()
    nearest = 1 / (1 / share).round()  # it is 1, 1 / I or 1 / J, but for rounding
    exact = nearest if share.isclose(nearest, rtol=1e-3) else share
    return exact.to(s.dtype).to(s.device).expand_as(u_hat)


def _joined(parts: Sequence[Tensor]) -> Tensor:
    return torch.stack(list(parts)) if len(parts) > 1 else parts[0]
