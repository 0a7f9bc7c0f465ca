"""Holding a trace against Procedure 1, line by line."""

from dataclasses import dataclass

import torch

from capsule_core.routing import Routing
from capsule_core.squash import squash


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    line: int  # of Procedure 1
    iteration: int  # from 0
    expected: float
    got: float
    details: dict[str, str | int | float]


def check(trace: Routing) -> list[Finding]:
    if trace.rule.name != "dynamic":
        return []
    b, c, s, v, u_hat = (x.double() for x in (trace.b, trace.c, trace.s, trace.v, trace.u_hat))
    update = b + torch.einsum("bijd,brjd->brij", u_hat, v)
    findings = []
    for line, code, right, own in (
        (4, "wrong_couplings", b.softmax(dim=-1), c),
        (5, "wrong_sum", torch.einsum("brij,bijd->brjd", c, u_hat), s),
        (6, "wrong_squash", squash(s), v),
        (7, "wrong_update", update[:, :-1], b[:, 1:]),
    ):
        for place in (~own.isclose(right, rtol=1e-2, atol=1e-3)).nonzero()[:1].tolist():
            expected, got = right[*place].item(), own[*place].item()
            details = {"expected": f"{expected:.4g}", "got": f"{got:.4g}"}
            message = f"Line {line}: expected {expected:.4g}, got {got:.4g}."
            findings.append(Finding(code, message, line, place[1], expected, got, {**details}))
    return findings
