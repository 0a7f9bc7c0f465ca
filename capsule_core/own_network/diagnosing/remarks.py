"""What a diagnosis says of a layer's health, and when. ``check`` never says these."""

import math
from collections.abc import Iterator
from dataclasses import replace

from capsule_core.own_network.checking import Finding
from capsule_core.own_network.checking.finding import ASIDES
from capsule_core.own_network.diagnosing.report import LayerReport
from capsule_core.routing.trace import Trace

# A name before a dot is the finding's code.
REMARKS = {
    "primary_mixes_places": "Each primary capsule is made of numbers from different places of the "
    "feature map. Move the channel axis last before reshaping, so that a capsule describes one "
    "place.",
    "primary_squash_wrong_axis": "The primary capsules are squashed along the wrong axis. Each "
    "length should be taken over one capsule's own {dimensions} numbers.",
    "primary_not_squashed": "The primary capsules are not squashed, so their lengths do not say "
    "how present a part is. The longest is {got}.",
    "saturated": "The lengths are saturated: {share} of the outputs are longer than 0.9, where the "
    "squash is flat and little gradient passes. Start {weights} about {factor} times smaller.",
    "saturated.at_first": "The lengths are saturated: {share} of the outputs are longer than 0.9 "
    "in the first iteration, where the squash is flat and little gradient passes. Start {weights} "
    "about {factor} times smaller.",
    "vanishing": "The lengths vanish: the longest output is about {got}, where the squash is flat "
    "and little gradient passes. Start {weights} about {factor} times larger.",
    "vanishing.inherited": "The lengths vanish: the longest output is about {got}. Its voters are "
    "short already, so mend what comes before this layer first.",
    "vanishing.zero": "Every output is zero, and so is its gradient. See whether {weights} starts "
    "at zero: it needs random values.",
    "vanishing.gradient": "The gradient dies on its way down: it is {got} at {weights}. Look for "
    "saturated or vanishing lengths from here on, and for a detach() on the way to the answer.",
    "routing_is_even": "Routing does next to nothing: c is {got} from even, on a scale of 0 to 1. "
    "The agreements û · v are small, as they often are before training. A larger {weights} makes "
    "them count.",
    "routing_is_even.plain": "Routing does next to nothing: c is {got} from even, on a scale "
    "of 0 to 1.",
}
_LINES = {"saturated": 6, "vanishing": 6, "routing_is_even": 4}  # the others concern the votes

_EVEN = 0.01  # of the way from even couplings to a choice of one output
_VANISHED = 0.01  # a length. The squash's slope is then a third of its steepest
_HEALTHY_S = 0.5  # a first ‖s‖ near which the squash is steepest
_DEAD_SHARE = 1e-4  # of the last layer's gradient
_DEAD_GRADIENT = 1e-8  # Adam's epsilon, below which its steps shrink too


def remark(name: str, got: float = math.nan, **details: str | int) -> Finding:
    code = name.partition(".")[0]
    known: dict[str, str | int | float] = {
        **details,
        "got": f"{got:.2g}",
        "words": f"remarks.{name}",
    }
    return Finding(
        code, REMARKS[name].format_map(known), _LINES.get(code, 1), 0, math.nan, got, known
    )


def after_another(finding: Finding) -> Finding:
    """Advice on W's scale that holds only while the layer before stays as it is."""
    message = f"{finding.message} {ASIDES['later']}"
    return replace(finding, message=message, details=finding.details | {"also": "asides.later"})


def is_squashed(trace: Trace) -> bool:
    """By the paper's squash or Efficient-CapsNet's. Of no other do we know that W is the cure."""
    s, v = trace.s[:, -1].float().norm(dim=-1), trace.lengths[:, -1].float()
    return any(v.allclose(each, 0.02, 1e-3) for each in (s**2 / (1 + s**2), 1 - (-s).exp()))


def of_lengths(
    layer: LayerReport, first_s: float, at_first: float, weights: str, is_first: bool
) -> Iterator[Finding]:
    """``first_s`` is the mean ‖s‖ of the first iteration, which grows in proportion to W.

    ``at_first`` is the share of outputs that are saturated then.
    """
    # Many hidden capsules may rightly be present at once, but only one or two classes.
    most = 0.6 if layer.hidden else min(max(1 / 3, 2.5 / layer.outputs), 0.6)
    if max(layer.saturated, at_first) > most:
        is_final = layer.saturated > most
        name, share = (
            ("saturated", layer.saturated) if is_final else ("saturated.at_first", at_first)
        )
        factor = _rounded(first_s / _HEALTHY_S)
        yield remark(name, share, share=f"{share:.0%}", weights=weights, factor=factor)
    elif layer.winner_length < _VANISHED:
        if not is_first and len(layer.silent) == layer.voters:
            yield remark("vanishing.inherited", layer.winner_length)
        elif not first_s:
            yield remark("vanishing.zero", 0, weights=weights)
        else:
            factor = _rounded(_HEALTHY_S / first_s)
            yield remark("vanishing", layer.winner_length, weights=weights, factor=factor)


def of_couplings(layer: LayerReport, is_sound: bool, weights: str) -> Iterator[Finding]:
    """Only of an otherwise sound Procedure 1 is the cause known."""
    if layer.unevenness < _EVEN:
        name = "routing_is_even" + ".plain" * (not is_sound or layer.iterations == 1)
        yield remark(name, layer.unevenness, weights=weights)


def of_gradient(
    layer: LayerReport, last: LayerReport, accuracy: float, weights: str
) -> Iterator[Finding]:
    """A network that is sure and right has small gradients too."""
    if layer.gradient is not None:
        floor = _DEAD_GRADIENT if accuracy < 0.9 else 0
        if layer.gradient < max(_DEAD_SHARE * (last.gradient or 0), floor):
            yield remark("vanishing.gradient", layer.gradient, weights=weights)


def _rounded(factor: float) -> str:
    """To one figure."""
    return f"{float(f'{max(factor, 2):.0e}'):,.0f}"
