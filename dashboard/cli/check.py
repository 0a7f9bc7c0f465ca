"""``capsule-lab check``."""

from argparse import Namespace

from capsule_core.errors import InputError
from capsule_core.formats.trace_file import load_trace
from capsule_core.own_network.checking import PROCEDURE_RULES, check
from capsule_core.routing.trace import QUANTITIES


def run(arguments: Namespace) -> int:
    trace = load_trace(arguments.file, max_megabytes=arguments.max_megabytes)
    if not trace.given:
        raise InputError(
            "nothing_to_check",
            f"{arguments.file} holds votes alone. Save b, c, s and v beside u_hat to check them.",
        )
    examples, inputs, outputs, dimensions = trace.u_hat.shape
    print(
        f"Examples: {examples}. Inputs: {inputs}. Outputs: {outputs}. "
        f"Dimensions: {dimensions}. Iterations: {trace.iterations}."
    )
    if missing := [name for name in QUANTITIES if name not in trace.given]:
        print(f"Not in the file, and so not checked: {', '.join(missing)}.")
    findings = check(trace)
    for finding in findings:
        print(f"[{finding.code}] {finding.message}")
    if trace.rule.name not in PROCEDURE_RULES:
        print(f"The trace is of the rule {trace.rule.name!r}, which is not Procedure 1.")
        return 1
    if not findings:
        off = ", with routing switched off" if trace.rule.name == "none" else ""
        print(f"The numbers follow Procedure 1{off}.")
    return 1 if findings else 0
