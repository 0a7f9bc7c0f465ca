"""A layer that was found on a tape, read as a Trace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import normalize

from capsule_core.own_network.capturing.axes import Axes, find_axes
from capsule_core.own_network.capturing.layers import Layer, Step
from capsule_core.own_network.capturing.tape import Node
from capsule_core.own_network.capturing.voters import Voters, probe
from capsule_core.own_network.checking import check
from capsule_core.own_network.checking.other_rule import OTHER, UNEXPLAINED
from capsule_core.routing.trace import Trace

_JUDGED = 4  # examples, by which the rule is told


@dataclass(frozen=True)
class Reading:
    trace: Trace
    voters: Voters | None


def read(
    layer: Layer, nodes: Sequence[Node], batch: int, other_votes: Callable[[], Tensor]
) -> Reading:
    probed = probe(layer)
    axes = find_axes(layer, batch, probed.votes if probed else None, other_votes)
    steps = layer.steps

    def stacked(
        parts: Sequence[Tensor | None], arrange: Callable[[Tensor], Tensor]
    ) -> Tensor | None:
        known = [arrange(each) for each in parts if each is not None]
        return torch.stack(known, dim=1) if len(known) == len(steps) else None

    weights = torch.stack([axes.pairs(step.weights) for step in steps], dim=1)
    c = torch.stack([_couplings(step, axes) for step in steps], dim=1)
    is_reweighted = any(step.shares is not None for step in steps) and _differ(weights, c)
    is_other = is_reweighted or layer.starts_from_the_input
    c = c if is_reweighted else weights

    logits = [step.b for step in steps]
    if logits[0] is None and len(steps) > 1 and logits[1] is not None:
        is_even = not _differ(c[:, :1], c.new_ones(()))  # written out in place of softmax(0)
        logits[0] = torch.zeros_like(logits[1]) if is_even else None
    b = stacked(logits, axes.pairs)
    if is_reweighted and (b is None or not b.softmax(dim=-1).allclose(c, atol=1e-3)):
        b = c.clamp(min=torch.finfo(c.dtype).tiny).log()

    activations = [_activation(step, nodes, axes) if is_other else None for step in steps]
    s = torch.stack([axes.vectors(step.s) for step in steps], dim=1)
    v = stacked([step.s if is_other and step.v is None else step.v for step in steps], axes.vectors)
    if (presence := stacked(activations, lambda each: each[..., None])) is not None:
        v = presence * normalize(s, dim=-1)  # as our own EM gives its outputs

    u_hat, voters = axes.votes(layer.u_hat), probed.voters(axes.votes) if probed else None
    trace = Trace.from_arrays(u_hat, b=b, c=c, s=s, v=v)
    count = len(u_hat) // batch
    trace = replace(
        trace,
        u=voters.u.cpu() if voters else None,
        weight=weights.cpu() if is_reweighted else None,
        places=torch.cartesian_prod(torch.arange(batch), torch.arange(count))
        if count > 1
        else None,
    )
    if is_other or _follows_another_rule(trace):
        # A weighted mean is the point that is closest to the votes.
        findings = check(replace(trace[:_JUDGED], rule=OTHER))
        differences = " ".join(str(each.details.get("also")) for each in findings)
        is_by_distance = "differences.mean" in differences or "differences.distance" in differences
        rule = replace(OTHER, loops=len(steps) > 1, measure="distance" if is_by_distance else "dot")
        trace = replace(trace, rule=rule)
    return Reading(trace, voters)


def _follows_another_rule(trace: Trace) -> bool:
    """We recorded these numbers ourselves, so an update that no known mistake explains is meant."""
    findings = check(trace[:_JUDGED])
    if any(each.line == 4 and each.code.startswith("softmax_") for each in findings):
        return False
    is_unexplained = any(each.line == 7 and each.code in UNEXPLAINED for each in findings)
    codes = {each.code for each in findings}
    # A convolutional layer may share a voter out among places as well as outputs.
    is_over_places = trace.places is not None and "wrong_couplings" in codes
    return is_unexplained or is_over_places or codes == {"other_rule"}


def _couplings(step: Step, axes: Axes) -> Tensor:
    if step.shares is not None:
        return axes.pairs(step.shares)
    weights = axes.pairs(step.weights)
    return (weights / weights.sum(dim=-1, keepdim=True)).nan_to_num(1 / weights.shape[-1])


def _differ(weights: Tensor, c: Tensor) -> bool:
    """By more than a mask and a factor, such as an activation for each voter. (B, r, I, J)."""
    ratio = (weights.float() / c.float()).flatten(2)
    counts = ratio.isfinite() & (weights.flatten(2).abs() > 1e-4 * weights.abs().max())
    highest, lowest = ratio.where(counts, -torch.inf), ratio.where(counts, torch.inf)
    spread = 1 + max(4 * torch.finfo(weights.dtype).eps, 1e-4)
    return bool((highest.amax(dim=-1) > spread * lowest.amin(dim=-1)).any())


def _activation(step: Step, nodes: Sequence[Node], axes: Axes) -> Tensor | None:
    """In EM, presence is not a length: it is the next sigmoid with a number for each output."""
    result, s = step.sums[-1].result, axes.vectors(step.s)
    if step.v is not None and step.v is not step.s:
        return None
    for node in nodes[result.position :]:
        fits = node.call == "sigmoid" and node.value.numel() == s[..., 0].numel()
        if fits and result in node.ancestors(result.position - 1):
            return axes.per_output(node.value.flatten(), step.s)
    return None
