"""A whole network as web/pages/diagnosis/page.js is given it: a report, a history, or traces."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

import torch

from capsule_core import InputError, Trace
from capsule_core.own_network.checking import check
from capsule_core.own_network.diagnosing import Report, longest_place
from capsule_core.own_network.diagnosing.history import History
from dashboard.hosts.recording import MAX_MEGABYTES
from dashboard.models.trace_numbers import Numbers, numbers

Whole = Report | History | Sequence[Trace]

MOST_INPUTS = 32  # to pick among


def is_whole(subject: object) -> TypeGuard[Whole]:
    layers = subject if isinstance(subject, list | tuple) else ()
    return isinstance(subject, Report | History) or {type(each) for each in layers} == {Trace}


def diagnosis(subject: Whole) -> Numbers:
    if isinstance(subject, Report):
        return {"reports": [_report(subject)], "steps": None}
    if not isinstance(subject, History):
        return {"reports": [_of_layers(subject)], "steps": None}
    if not subject.reports:
        raise InputError("bad_trace", "The history is empty. Call history.record(step) first.")
    # Of a long run every few steps are shown, and always the last.
    earlier = sum(_bytes(each) for report in subject.reports[:-1] for each in report.examples)
    stride = max(math.ceil(2 * earlier / (MAX_MEGABYTES * 10**6)), 1)
    shown = [*range(0, len(subject) - 1, stride), len(subject) - 1]
    reports = [_report(subject.reports[n]) for n in shown]
    return {"reports": reports, "steps": [subject.steps[n] for n in shown]}


def _report(report: Report) -> Numbers:
    layers = [
        vars(each) | {"silent": None if each.longest is None else each.silent}
        for each in report.layers
    ]
    return vars(report) | {"layers": layers, "examples": _examples(report.examples)}


def _of_layers(traces: Sequence[Trace]) -> Numbers:
    """As capture_layers gives them. Nothing has been measured, but each can be checked."""
    places = [len(each.of_input(0)) for each in traces]
    counts = {len(each) // n for each, n in zip(traces, places, strict=True)}
    if len(counts) > 1:
        raise InputError("bad_trace", "Give a trace of the same inputs for each layer.")
    count, names = counts.pop(), [each.layer or str(n + 1) for n, each in enumerate(traces)]
    shown = [longest_place(each, count) for each in traces]
    examples = [
        [each.of_input(n)[place] for each, place in zip(traces, shown, strict=True)]
        for n in range(min(count, MOST_INPUTS))
    ]
    return {
        "name": "",
        "count": 0,
        "accuracy": None,
        "layers": [{"name": name, "places": n} for name, n in zip(names, places, strict=True)],
        "findings": [replace(x, layer=n) for n, each in enumerate(traces) for x in check(each)],
        "examples": _examples(examples),
    }


def _examples(examples: Sequence[Sequence[Trace]]) -> list[list[Numbers]]:
    if not examples:
        raise InputError("bad_trace", "The report keeps no example to show.")
    fitting = max(MAX_MEGABYTES * 10**6 // _bytes(examples[0]), 1)
    return [[numbers(trace) for trace in each] for each in examples[:fitting]]


def _bytes(layers: Sequence[Trace]) -> int:
    parts = (x for each in layers for name, x in vars(each).items() if name != "W")
    return 4 * sum(each.numel() for each in parts if torch.is_tensor(each))
