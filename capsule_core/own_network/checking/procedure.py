"""What each line of Procedure 1 should give, and what it gives with each known mistake in it.

Every tensor here has all iterations: b and c are (B, r, I, J), and s and v are (B, r, J, D).
"""

import math
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from capsule_core.own_network.checking import rounding
from capsule_core.own_network.checking.comparison import Comparison, Mistakes
from capsule_core.own_network.checking.finding import Finding
from capsule_core.own_network.checking.numbers import Numbers, agreements, weighted
from capsule_core.routing.squash import squash

_SHORT = 0.1  # an s below this length leaves most wrong squashes looking alike


def comparisons(x: Numbers, routed: bool) -> Iterator[Comparison]:
    """One for each line whose result the trace came with."""
    if "b" in x.given:
        yield _start(x, "b", x.b)
    if "c" in x.given:
        yield (couplings := _couplings(x) if "b" in x.given else rows_sum_to_one(x))
    if "s" in x.given:
        yield _sums(x)
    if "v" in x.given:
        yield _outputs(x)
    if "b" in x.given:
        yield _update(x, routed)
    elif "c" in x.given and not couplings.finding():  # c is a softmax, so it shows what b was
        yield _start(x, "c", x.c)
        yield _update_seen_in_couplings(x, routed)


def _start(x: Numbers, name: str, values: Tensor) -> Comparison:
    """Line 2. Any b may be learned, but it is the same for every example."""
    got = x.unmasked(values[:, :1])
    first = got[:1].expand_as(got)
    return Comparison(2, name, first, got, 4 * x.error(first), "start_depends_on_example")


def _couplings(x: Numbers) -> Comparison:
    """Line 4."""
    expected, c = x.unmasked(x.b.softmax(dim=-1)), x.unmasked(x.c)

    def mistakes() -> Mistakes:
        yield "softmax_over_inputs", x.b.softmax(dim=2)
        yield "softmax_over_inputs", x.b.masked_fill(x.masked, -math.inf).softmax(dim=2)
        # While b is zero, a plain exp(b) gives all ones too.
        yield "softmax_over_one" if x.b.any() else "couplings_do_not_sum", torch.ones_like(x.b)
        yield "other_rule.leak", pad(x.b, (0, 1)).softmax(dim=-1)[..., :-1]
        yield "softmax_over_batch", x.b.softmax(dim=0)
        yield "softmax_over_all", x.b.flatten(2).softmax(dim=-1).view_as(x.b)
        yield "softmax_not_normalised", x.b.exp()
        yield "softmax_missing", x.b
        yield "wrong_couplings", _best_multiple(expected, c)  # J times c is nearly all ones too

    tolerance = rounding.softmax_error(x, expected, x.error(x.b.nan_to_num(neginf=0)))
    return Comparison(4, "c", expected, c, tolerance, "wrong_couplings", mistakes)


def rows_sum_to_one(x: Numbers) -> Comparison:
    """All that line 4 says of c when b is not known."""

    def shares(*axes: int) -> Tensor:
        positive = x.c.clamp(min=1e-300)
        return positive / positive.sum(dim=axes, keepdim=True)

    def mistakes() -> Mistakes:
        yield "softmax_over_inputs", shares(2)
        yield "softmax_over_one", torch.ones_like(x.c)
        yield "softmax_over_batch", shares(0)
        yield "softmax_over_all", shares(2, 3)

    expected = x.unmasked(shares(3))
    tolerance = 4 * x.error(expected) + expected * x.c.shape[3] * x.absolute
    return Comparison(4, "c", expected, x.c, tolerance, "couplings_do_not_sum", mistakes)


def misrecorded_logits(x: Numbers) -> Finding | None:
    """A b that did not give c, because it was written down at the wrong moment."""
    if not x.given >= {"b", "c"} or x.b.shape[1] < 2:
        return None

    def gives(b: Tensor, c: Tensor) -> bool:
        return any(
            (((each - c).abs() <= rounding.softmax_error(x, each, x.error(b))) | x.masked).all()
            for each in (b.softmax(dim=3), b.softmax(dim=2))
        )

    if gives(x.b, x.c):
        return None
    if (x.b == x.b[:, :1]).all() and (x.c != x.c[:, :1]).any() and x.b.any():
        code = "b_recorded_once"
    elif gives(x.b[:, :-1], x.c[:, 1:]):
        code = "b_recorded_late"
    else:
        return None
    start = x.unmasked(x.b[:, :1])
    return Comparison(2, "b", torch.zeros_like(start), start, torch.zeros(()), code).finding()


def _sums(x: Numbers) -> Comparison:
    """Line 5."""
    expected = weighted(x.c, x.u_hat)
    tolerance = rounding.sum_error(x)
    # Some add their epsilon to s itself.
    offset = (x.s - expected).nanmean()
    if (
        offset.abs() <= 1.01 * rounding.LENGTH_EPSILON
        and not ((x.s - expected - offset).abs() > tolerance).any()
    ):
        tolerance = tolerance + offset.abs()

    def mistakes() -> Mistakes:
        if "c" not in x.given:
            yield "softmax_over_inputs", weighted(x.b.softmax(dim=2), x.u_hat)
        yield "sum_unweighted", x.u_hat.sum(dim=1)[:, None]
        yield "sum_is_mean", expected / x.u_hat.shape[1]
        if math.prod(expected.shape[:2]) > 1 and not missing:  # or anything would be a bias
            yield "sum_scaled", _best_multiple(expected, x.s)
            yield "bias_added", expected + (x.s - expected).mean(dim=(0, 1))

    missing = "" if "c" in x.given else x.missing("b", "c")
    return Comparison(5, "s", expected, x.s, tolerance, "wrong_sum", mistakes, missing)


def _outputs(x: Numbers) -> Comparison:
    """Line 6."""
    s, unit, expected = x.s, normalize(x.s, dim=-1, eps=1e-300), squash(x.s)
    length = s.norm(dim=-1, keepdim=True)

    def mistakes() -> Mistakes:
        if not x.given & {"c", "s"}:
            yield "softmax_over_inputs", squash(weighted(x.b.softmax(dim=2), x.u_hat))
        yield "squash_missing", s
        yield "squash_misprint", unit * length / (1 + length**2)
        yield "other_rule.exponential", -unit * torch.expm1(-length)
        yield "squash_not_squared", unit * length / (1 + length)
        yield "squash_not_unit", s * length**2 / (1 + length**2)
        yield "squash_only_unit", unit
        yield "softmax_over_lengths", unit * expected.norm(dim=-1, keepdim=True).softmax(dim=2)
        for axes in ((2,), (0,), (2, 3), (0, 2, 3)):
            wrong = torch.linalg.vector_norm(s, dim=axes, keepdim=True)
            yield "squash_wrong_axis", s * wrong / (1 + wrong**2)
        yield "squash_wrong_axis", s * s.abs() / (1 + s**2)  # along an axis of length 1

    # An epsilon changes v's length a little, and never its direction.
    along = ((x.v - expected) * unit).sum(dim=-1, keepdim=True)
    slack = rounding.epsilon_effect(length)
    excused = unit.abs() * along.abs().minimum(slack)
    s_error = (x.error(s) if "s" in x.given else rounding.sum_error(x)).norm(dim=-1, keepdim=True)
    slope = 2 * (length + s_error) / (1 + length**2)  # squash magnifies an error at most so much
    tolerance = 4 * x.error(expected.norm(dim=-1, keepdim=True)) + slope * s_error + excused
    missing = "" if "s" in x.given else x.missing("s") if "c" in x.given else x.missing(*"bcs")
    asides = ("short",) * bool(length.max() < _SHORT)
    return Comparison(
        6, "v", expected, x.v, tolerance, "wrong_squash", mistakes, missing, True, asides
    )


def too_short_to_judge(x: Numbers) -> Finding | None:
    """Line 6, where v is off by no more than an epsilon could cause, but not as one would."""
    length, expected = x.s.norm(dim=-1, keepdim=True), squash(x.s)
    ratio = x.v.norm(dim=-1, keepdim=True) / expected.norm(dim=-1, keepdim=True)
    s_error = (x.error(x.s) if "s" in x.given else rounding.sum_error(x)).norm(dim=-1, keepdim=True)
    is_exact = (s_error < 0.005 * length) & (x.absolute * x.s.shape[-1] < 0.005 * length**2)
    is_off = is_exact & ((ratio - 1).abs() > 0.2)
    if not is_off.any() or rounding.is_an_epsilon(length[is_exact], ratio[is_exact]):
        return None
    got = x.v.where(is_off, torch.nan)
    return Comparison(6, "v", expected, got, torch.zeros(()), "s_too_short").finding()


def _update(x: Numbers, routed: bool) -> Comparison:
    """Line 7."""
    before, got = x.b[:, :-1], x.unmasked(x.b[:, 1:])
    agreement = agreements(x.u_hat, x.v[:, :-1]) * routed
    expected = before + agreement
    tolerance = 2 * (x.error(before) + x.error(got)) + rounding.agreement_error(x)
    # Subtracting the same from a whole row, to keep exp(b) finite, leaves c as it is.
    shift = (got - expected).mean(dim=-1, keepdim=True)
    widest = 2 * tolerance.amax(dim=-1, keepdim=True)
    if not ((got - expected - shift).abs() > widest).any():
        expected, tolerance = expected + shift, widest

    def mistakes() -> Mistakes:
        yield from _update_mistakes(x, before, got)

    return Comparison(7, "b", expected, got, tolerance, "wrong_update", mistakes, x.missing("v"))


def _update_seen_in_couplings(x: Numbers, routed: bool) -> Comparison:
    """Line 7 without b: log c is b, but for a constant in each row."""
    logits = x.c.clamp(min=1e-300).log()
    logits = logits - logits.mean(dim=-1, keepdim=True)
    before, got = logits[:, :-1], x.unmasked(x.c[:, 1:])
    agreement = agreements(x.u_hat, x.v[:, :-1]) * routed
    expected = (before + agreement).softmax(dim=-1)

    def mistakes() -> Mistakes:
        for code, b in _update_mistakes(x, before, logits[:, 1:]):
            yield code, b.softmax(dim=-1)

    b_error = 2 * x.relative * agreements(x.u_hat.abs(), x.v.abs()).cumsum(dim=1)[:, :-1]
    # A coupling that was rounded to nearly nothing says little about its b.
    b_error += x.absolute / x.c[:, :-1].clamp(min=1e-300) + rounding.agreement_error(x)
    tolerance = rounding.softmax_error(x, expected, b_error).where(
        b_error.amax(-1, True) < 0.5, math.inf
    )
    return Comparison(7, "c", expected, got, tolerance, "wrong_update", mistakes, x.missing("v"))


def _update_mistakes(x: Numbers, before: Tensor, after: Tensor) -> Mistakes:
    s, v = x.s[:, :-1], x.v[:, :-1]
    agreement = x.unmasked(agreements(x.u_hat, v))
    yield "b_not_updated", before
    if (x.u_hat != x.u_hat[:1]).any() and not ((after - after[:1]).abs() > 0).any():
        yield "b_shared_across_batch", after
    yield "b_overwritten", agreement
    yield "agreement_subtracted", before - agreement
    yield "agreement_with_s", before + agreements(x.u_hat, s)
    cosine = agreements(normalize(x.u_hat, dim=-1), normalize(v, dim=-1))
    yield "agreement_is_cosine", before + cosine
    centred = agreement - agreement.mean(dim=-1, keepdim=True)
    yield (
        "agreement_scaled",
        before + _best_multiple(agreement if "b" in x.given else centred, after - before),
    )


def _best_multiple(values: Tensor, target: Tensor) -> Tensor:
    return values * (values * target).nansum() / values.square().nansum().clamp(min=1e-300)
