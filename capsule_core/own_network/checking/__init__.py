"""Holding a trace against Procedure 1, line by line.

Each line is judged on the trace's own inputs to it. A mistake therefore shows at its own line
alone, however much it changes the numbers that follow.
"""

from dataclasses import replace

import torch

from capsule_core.errors import InputError
from capsule_core.own_network.checking import procedure
from capsule_core.own_network.checking.comparison import first_non_finite
from capsule_core.own_network.checking.finding import Finding
from capsule_core.own_network.checking.numbers import Numbers
from capsule_core.routing.route import Routing
from capsule_core.routing.trace import Trace

__all__ = ["PROCEDURE_RULES", "Finding", "check"]

PROCEDURE_RULES = ("dynamic", "none")  # the rules that Procedure 1 describes


@torch.no_grad()
def check(trace: Routing) -> list[Finding]:
    """One finding for each wrong line, the earliest first; ``[]`` if all is well.

    Of a rule other than Procedure 1, only this is asked: finite numbers, and rows of c that sum
    to 1.
    """
    if not isinstance(trace, Routing):
        raise InputError(
            "bad_trace",
            f"Give a Trace, not {type(trace).__name__}. capture, load_trace and "
            "Trace.from_arrays each make one.",
        )
    if not len(trace.u_hat):
        return []
    numbers = Numbers.of(Trace.of(trace))
    findings = [first_non_finite(numbers)]
    if trace.rule.name not in PROCEDURE_RULES:
        findings.append(procedure.rows_sum_to_one(numbers).finding())
    else:
        if misrecorded := procedure.misrecorded_logits(numbers):
            findings.append(misrecorded)
            numbers = replace(numbers, given=numbers.given - {"b"})
        lines = procedure.comparisons(numbers, routed=trace.rule.name == "dynamic")
        findings += [line.finding() for line in lines]
    found = sorted(filter(None, findings), key=lambda each: (each.iteration, each.line))
    # A line whose inputs we had to fill in may be wrong only because an earlier one is.
    return found[:1] + [each for each in found[1:] if "missing" not in each.details]
