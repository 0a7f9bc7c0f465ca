"""Routing over a data set: a row for each image, and the accuracy after each iteration."""

import csv
import io
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.files import writing_atomically
from capsule_core.model.network import CapsNet
from capsule_core.own_network.batches import checked_labels, small_batches
from capsule_core.own_network.capturing import chosen, traces_of, with_names
from capsule_core.own_network.capturing.network import CapturedNetwork
from capsule_core.own_network.checking import PROCEDURE_RULES
from capsule_core.own_network.copying import same_random_state, working_copy
from capsule_core.own_network.diagnosing.observing import Observation
from capsule_core.own_network.inputs import Inputs
from capsule_core.routing.trace import Trace


@dataclass(frozen=True)
class RoutingScores:
    count: int
    accuracy: tuple[float, ...]  # of the whole network, with the layer stopped after each iteration
    winner_changed: int  # images whose answer is another in the end than after the first


def measure_routing(
    network: nn.Module | CapturedNetwork,
    batches: Iterable[Sequence[Tensor]],
    out: str | os.PathLike[str] | None = None,
    *,
    layer: str | int | None = None,
) -> RoutingScores:
    """Trace each batch of (images, labels), as a DataLoader gives them, and write ``out`` as CSV.

    ``layer`` is by default the last. Only one batch is in memory at a time.
    """
    own = network if isinstance(network, CapturedNetwork) else CapturedNetwork(network)
    wanted = next(each for each in (layer, own.layer, -1) if each is not None)
    count, changed, right = 0, 0, torch.zeros(0)
    with same_random_state(batches), torch.no_grad(), ExitStack() as stack:
        file = None if out is None else stack.enter_context(writing_atomically(Path(out)))
        module = working_copy(own.module)
        for inputs, labels in small_batches(module, batches):
            if labels is None:
                raise InputError("bad_batches", "Give pairs of images and labels, as in [(x, y)].")
            trace, scores, names = _traced(module, own, inputs, wanted)
            winners = scores.argmax(dim=-1)  # (B, r)
            hits = (winners == checked_labels(labels, len(names))[:, None]).sum(dim=0)
            if count and len(right) != len(hits):
                raise InputError("bad_iterations", "The number of iterations varies by batch.")
            if file:
                if not count:  # without the byte order mark, Excel garbles names beyond ASCII
                    file.write(_csv([_header(trace)]).encode("utf-8-sig"))
                file.write(_csv(_rows(trace, names, labels, winners, count)).encode())
            right = right + hits if count else hits
            changed += int((winners[:, 0] != winners[:, -1]).sum())
            count += len(inputs)
    return RoutingScores(count, tuple(each / count for each in right.tolist()), changed)


def _traced(
    module: nn.Module, own: CapturedNetwork, inputs: Inputs, layer: str | int
) -> tuple[Trace, Tensor, Sequence[str]]:
    """The layer's trace, the network's scores (B, r, classes), and the classes' names."""
    given = inputs.changed(lambda x: own.prepared(x) if x is inputs.main else x)
    if type(module) is CapsNet:
        trace = with_names(traces_of(module, given)[chosen([""], layer)], own.names)
        return trace, trace.lengths.cpu(), trace.class_names
    seen = Observation(module, given)
    n = chosen([each.trace.layer for each in seen.readings], layer)
    trace = seen.readings[n].trace
    trace = trace if trace.hidden else with_names(trace, own.names)
    if not trace.hidden and trace.rule.name in PROCEDURE_RULES:
        return trace, trace.lengths, trace.class_names
    # A hidden capsule is not a class, and another rule's lengths may mean nothing until the end. So
    # the network is run again, and asked what it then reads.
    earlier = [seen.scores_if_held(n, t) for t in range(trace.iterations - 1)]
    names = own.names or range(seen.scores.shape[1])
    return trace, torch.stack([*earlier, seen.scores], dim=1), [*map(str, names)]


def _header(trace: Trace) -> list[object]:
    lengths = [f"length_{name}" for name in trace.class_names]
    return ["image", "label", "answer", *lengths, "largest_c", "entropy", "winner_changed"]


def _rows(
    trace: Trace, names: Sequence[str], labels: Tensor, winners: Tensor, first: int
) -> Iterator[list[object]]:
    # A spreadsheet would run a name that starts like a formula.
    names = [f"'{x}" if x.lstrip().startswith(tuple("=+-@")) else x for x in names]
    c = trace.c[:, -1].float()  # (B, I, J)
    entropy = torch.special.entr(c).sum(dim=-1).mean(dim=-1) / math.log(2)
    numbers = torch.column_stack([trace.lengths[:, -1].float(), c.amax(dim=(1, 2)), entropy])
    numbers = numbers.view(len(labels), -1, numbers.shape[1]).mean(dim=1)  # over any places
    for n, (label, winner, row) in enumerate(
        zip(labels.tolist(), winners.tolist(), numbers.tolist(), strict=True), first
    ):
        measures = (f"{number:.7g}" for number in row)
        yield [n, names[label], names[winner[-1]], *measures, int(winner[0] != winner[-1])]


def _csv(rows: Iterable[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
