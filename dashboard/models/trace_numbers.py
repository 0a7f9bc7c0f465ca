"""One example of a trace, as the numbers that a browser is given. web/maths/trace.js reads them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core import Routing, Trace, route
from capsule_core.own_network.checking import Finding, check
from capsule_core.own_network.checking.other_rule import OTHER
from dashboard.models.wire import Binary, pictures

Numbers = dict[str, Any]

_OF_A_BATCH = ("start_depends_on_example", "softmax_over_batch", "b_shared_across_batch")
_STRONGEST = 40  # as many as a page shows at once
_MOVED = 0.01  # half of the smallest change in a coupling that a page remarks on


def numbers(trace: Trace, excerpt: bool = False) -> Numbers:
    """An excerpt holds only the voters that matter. The paper's network has 737 KB of votes."""
    ranked = strongest(trace)
    voters = _voters_that_matter(trace, ranked) if excerpt else None
    rows = slice(None) if voters is None else voters
    return {
        **_steps(trace, rows),
        "names": trace.class_names,
        "answers": trace.answers,
        "layer": trace.layer,
        "hidden": trace.hidden,
        "voterNames": trace.voter_names and trace.voter_names[0],
        "inputs": trace.u_hat.shape[1],
        "voters": voters,
        "strongest": ranked if voters is None else ranked[torch.isin(ranked, voters)],
        "uHat": Binary(trace.u_hat[0, rows].float()),
        "u": None if trace.u is None else Binary(trace.u[0, rows].float()),
        "image": None if trace.images is None else pictures(_visible(trace.images[0])),
        "signal": None if trace.signals is None else Binary(trace.signals[0].float()),
        "tokens": trace.tokens and trace.tokens[0],
        "windows": trace.windows,
        "model": trace.model,
        "changes": trace.changes,
        "wrongParts": None
        if trace.wrong_parts is None
        else pictures(trace.wrong_parts[0, :, None]),
    }


def _visible(image: Tensor) -> Tensor:
    """Someone's own pictures are often normalised, and so reach far outside 0 to 1."""
    low, high = image.min().clamp(max=0), image.max().clamp(min=1)
    return (image - low) / (high - low)


def batch_findings(batch: Trace) -> list[Finding]:
    """The mistakes that no example shows by itself."""
    return [in_batch(each) for each in check(batch) if each.code in _OF_A_BATCH]


def in_batch(finding: Finding) -> Finding:
    """Marked as made on examples that the page does not have."""
    return replace(finding, details=finding.details | {"inBatch": True})


def checked_numbers(trace: Trace, findings: Sequence[Finding] | None) -> Numbers:
    """For a trace made elsewhere: with what the paper's procedure would give, and with the faults
    of the whole file or network that it comes from. None means that nobody has looked for them."""
    if trace.given and any(each.code == "other_rule" for each in findings or ()):
        trace = replace(trace, rule=OTHER)  # or the page would explain it by Procedure 1's lines
    given = trace.given if findings or trace.W is None else ()  # a W comes with our own networks
    paper = _steps(route(trace.u_hat.float(), trace.iterations)) if given else None
    return numbers(trace) | {"given": given, "findings": findings, "paper": paper}


def _voters_that_matter(trace: Trace, ranked: Tensor) -> Tensor:
    """The strongest, and all whose couplings moved."""
    c = trace.c[0]
    kept = (c - 1 / c.shape[-1]).abs().amax(dim=(0, 2)) > _MOVED
    kept[ranked[:_STRONGEST]] = True
    return kept.nonzero()[:, 0]


def strongest(trace: Trace) -> Tensor:
    """The voters, by how much each adds to or takes from the outputs that end up long."""
    # Someone's own arrays may each have another precision.
    direction = functional.normalize(trace.s[0, -1].float(), dim=-1, eps=1e-30)
    weights = trace.c if trace.weight is None else trace.weight
    contributions = weights[0, -1] * torch.einsum("ijd,jd->ij", trace.u_hat[0].float(), direction)
    influence = contributions.abs().float() @ trace.lengths[0, -1].float()
    return influence.nan_to_num(0).argsort(descending=True, stable=True)


def _steps(routing: Routing, rows: Tensor | slice = slice(None)) -> Numbers:
    """The agreements stay behind: each is one dot product of what is sent."""
    return {
        "rule": routing.rule.description(),
        "b": Binary(routing.b[0, :, rows].float()),
        "c": Binary(routing.c[0, :, rows].float()),
        "s": Binary(routing.s[0].float()),
        "v": Binary(routing.v[0].float()),
        "weight": None if routing.weight is None else Binary(routing.weight[0, :, rows].float()),
        "variance": None if routing.variance is None else Binary(routing.variance[0].float()),
    }
