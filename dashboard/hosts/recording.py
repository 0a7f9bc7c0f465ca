"""A trace as all that a page could ask about it. web/backends/recording.js plays it back."""

from collections.abc import Sequence

import torch

from capsule_core import InputError, Routing, Trace
from capsule_core.own_network.checking import Finding, check
from dashboard.models.trace_numbers import Numbers, checked_numbers, strongest
from dashboard.models.wire import Binary

MAX_MEGABYTES = 32  # of numbers: 30 examples of the paper's network
ALWAYS_WITH_W = 8  # each example's strongest voters, however large the recording is already


def recording(routing: Routing, room: int, findings: Sequence[Finding] | None = None) -> Numbers:
    """Every example, and W for as many of the strongest voters as keep it within ``room`` bytes.

    ``findings`` are those of a larger file that these examples were taken from.
    """
    if not isinstance(routing, Routing):
        raise InputError("bad_trace", f"Give a Trace, not {type(routing).__name__}.")
    trace = Trace.of(routing)
    if not len(trace):
        raise InputError("bad_trace", "The trace holds no example.")
    parts = (trace.u_hat, trace.u, trace.b, trace.c, trace.s, trace.v, trace.images)
    size = 4 * sum(part.numel() for part in parts if part is not None)
    if size > MAX_MEGABYTES * 10**6:
        fitting = MAX_MEGABYTES * 10**6 * len(trace) // size
        advice = f"Choose up to {fitting} examples, as in trace[:{fitting}]." * bool(fitting)
        raise InputError(
            "trace_too_large",
            f"The trace holds {size / 10**6:.0f} MB of numbers, and a page takes "
            f"{MAX_MEGABYTES} MB. {advice or 'Keep it with save_trace.'}",
        )
    findings = check(trace) if findings is None else findings
    examples = [_example(each, findings) | {"file": {"examples": len(trace)}} for each in trace]
    return {"examples": examples, "W": _weights(trace, room - size)}


def _example(trace: Trace, findings: Sequence[Finding]) -> Numbers:
    numbers = checked_numbers(trace, findings)
    # Where nothing is wrong, the paper's routing would only repeat the numbers.
    return numbers if findings else numbers | {"paper": None}


def _weights(trace: Trace, room: int) -> list[Binary | None] | None:
    if trace.W is None:
        return None
    rows = trace.W.half().flatten(1)
    ranked = torch.stack([strongest(each) for each in trace])
    count = max(room // (rows[0].nbytes * len(trace)), ALWAYS_WITH_W)
    kept = set(ranked[:, :count].flatten().tolist())
    return [Binary(row) if i in kept else None for i, row in enumerate(rows)]
