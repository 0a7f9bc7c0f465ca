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
from capsule_core.own_network.capturing.network import CapturedNetwork
from capsule_core.routing.trace import Trace


@dataclass(frozen=True)
class RoutingScores:
    count: int
    accuracy: tuple[float, ...]  # after each iteration
    winner_changed: int  # images whose longest capsule is another in the end than at first


def measure_routing(
    network: nn.Module | CapturedNetwork,
    batches: Iterable[Sequence[Tensor]],
    out: str | os.PathLike[str] | None = None,
) -> RoutingScores:
    """Trace each batch of (images, labels), as a DataLoader gives them, and write ``out`` as CSV.

    Only one batch is in memory at a time. docs/own-network.md describes the columns.
    """
    traced = network if isinstance(network, CapturedNetwork) else CapturedNetwork(network)
    count, changed = 0, 0
    right: Tensor | None = None
    with ExitStack() as stack:
        file = None if out is None else stack.enter_context(writing_atomically(Path(out)))
        for batch in batches:
            if not isinstance(batch, tuple | list) or len(batch) != 2:
                raise InputError(
                    "bad_batches", "Give pairs of images and labels, such as [(x, y)]."
                )
            trace = traced.trace(batch[0])
            labels = _checked(batch[1], trace)
            winners = trace.lengths.argmax(dim=-1).cpu()  # (B, r)
            hits = (winners == labels[:, None]).sum(dim=0)
            if right is not None and len(right) != len(hits):
                raise InputError("bad_iterations", "The number of iterations varies by batch.")
            if file:
                if not count:  # without the byte order mark, Excel garbles names beyond ASCII
                    file.write(_csv([_header(trace)]).encode("utf-8-sig"))
                file.write(_csv(_rows(trace, labels, winners, count)).encode())
            right = hits if right is None else right + hits
            changed += int((winners[:, 0] != winners[:, -1]).sum())
            count += len(trace)
        if right is None:
            raise InputError("too_little_data", "There are no images to measure.")
    return RoutingScores(count, tuple(each / count for each in right.tolist()), changed)


def _checked(given: Tensor, trace: Trace) -> Tensor:
    labels, classes = torch.as_tensor(given).cpu(), len(trace.class_names)
    if labels.shape != (len(trace),) or not torch.isin(labels, torch.arange(classes)).all():
        raise InputError(
            "bad_labels", f"Give one class from 0 to {classes - 1} for each of the images."
        )
    return labels.long()


def _header(trace: Trace) -> list[object]:
    lengths = [f"length_{name}" for name in trace.class_names]
    return ["image", "label", "answer", *lengths, "largest_c", "entropy", "winner_changed"]


def _rows(trace: Trace, labels: Tensor, winners: Tensor, first: int) -> Iterator[list[object]]:
    # A spreadsheet would run a name that starts like a formula.
    names = [f"'{x}" if x.lstrip().startswith(tuple("=+-@")) else x for x in trace.class_names]
    c = trace.c[:, -1].float()  # (B, I, J)
    entropy = torch.special.entr(c).sum(dim=-1).mean(dim=-1) / math.log(2)
    numbers = torch.column_stack([trace.lengths[:, -1].float(), c.amax(dim=(1, 2)), entropy])
    for n, (label, winner, row) in enumerate(
        zip(labels.tolist(), winners.tolist(), numbers.tolist(), strict=True), first
    ):
        measures = (f"{number:.7g}" for number in row)
        yield [n, names[label], names[winner[-1]], *measures, int(winner[0] != winner[-1])]


def _csv(rows: Iterable[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
