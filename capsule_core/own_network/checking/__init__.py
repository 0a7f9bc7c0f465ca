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
from capsule_core.own_network.checking.other_rule import OTHER, as_other_rule, is_another_rule
from capsule_core.routing.route import Routing
from capsule_core.routing.trace import Trace

__all__ = ["PROCEDURE_RULES", "Finding", "check"]

PROCEDURE_RULES = ("dynamic", "none")  # the rules that Procedure 1 describes


@torch.no_grad()
def check(trace: Routing) -> list[Finding]:
    """One finding for each wrong line, the earliest first; ``[]`` if all is well.

    Numbers that follow another rule get the one finding ``other_rule``, which says how it differs.
    Of a trace that names its own rule, only this is asked: finite numbers, and rows of c that sum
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
    numbers, rule = Numbers.of(Trace.of(trace)), trace.rule.name
    if rule in (*PROCEDURE_RULES, OTHER.name):
        found = _wrong_lines(numbers, routed=rule != "none")
        if rule == OTHER.name or is_another_rule(numbers, found):
            found = [as_other_rule(numbers, found)]
    else:
        found = [*filter(None, [procedure.rows_sum_to_one(numbers).finding()])]
    found = [*filter(None, [first_non_finite(numbers)]), *found]
    found.sort(key=lambda each: (each.iteration, each.line))
    # A line whose inputs we had to fill in may be wrong only because an earlier one is.
    return found[:1] + [each for each in found[1:] if "missing" not in each.details]


def _wrong_lines(numbers: Numbers, routed: bool) -> list[Finding]:
    if misrecorded := procedure.misrecorded_logits(numbers):
        numbers = replace(numbers, given=numbers.given - {"b"})
    findings = [misrecorded, *(line.finding() for line in procedure.comparisons(numbers, routed))]
    if "v" in numbers.given and not any(each and each.line == 6 for each in findings):
        findings.append(procedure.too_short_to_judge(numbers))
    return [each for each in findings if each]
