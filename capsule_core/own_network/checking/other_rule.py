"""Telling a rule that differs from Procedure 1 on purpose from a Procedure 1 that went wrong."""

from collections.abc import Iterator, Sequence

from torch import Tensor
from torch.nn.functional import normalize

from capsule_core.errors import InputError
from capsule_core.own_network.checking.finding import Finding
from capsule_core.own_network.checking.numbers import Numbers, agreements, weighted
from capsule_core.routing.rule import Iteration, Rule
from capsule_core.routing.squash import squash

UNEXPLAINED = ("wrong_update", "cannot_confirm")  # line 7 is wrong, and by no known mistake
# Each of these is another rule by itself. Another squash or a bias may go with any rule.
_DEFINING = {"attention", "mean", "distance", "direction"}
_FEWEST_PAIRS = 20  # from which to conclude that b falls with distance


def _no_code(_u_hat: Tensor, _iterations: int) -> Iterator[Iteration]:
    raise InputError("unknown_rule", "Only the numbers of this rule are known.", name="other")


OTHER = Rule("other", _no_code)  # of a captured layer that does not follow Procedure 1


def is_another_rule(x: Numbers, faults: Sequence[Finding]) -> bool:
    """``faults`` are what the numbers would be blamed for, as Procedure 1."""
    return bool(faults or x.c.shape[1] == 1) and not _DEFINING.isdisjoint(differences(x, faults))


def as_other_rule(x: Numbers, faults: Sequence[Finding]) -> Finding:
    return Finding.of_other_rule([*differences(x, faults)] or ["couplings"])


def differences(x: Numbers, faults: Sequence[Finding]) -> Iterator[str]:
    """Keys of ``finding.DIFFERENCES``, in the order of Procedure 1's lines."""
    wrong = {each.line: each for each in faults}
    named = (each for each in faults if each.code == "other_rule")
    known = {each.line: str(each.details["also"]).partition(".")[2] for each in named}
    first = x.c[:, 0]
    with_all = agreements(x.u_hat, x.u_hat.sum(dim=1)[:, None])
    if x.given & {"b", "c"} and _is_multiple(_logits(x)[:, :1], with_all):
        yield "attention"
    elif 2 in wrong or (x.weight is None and not x.masked.any() and (first != first[:1]).any()):
        yield "start"
    if x.c.shape[1] == 1:
        yield "one_pass"
    if ((x.unmasked(x.c).sum(dim=-1) - 1).abs() > 0.02).any():  # other rules use larger epsilons
        yield known.get(4, "couplings")
    elif (is_mean := _is_mean(x)) or x.weight is not None:
        yield "mean" if is_mean and 5 in wrong else "weights"
    elif 5 in wrong:
        yield "sum"
    if 6 in wrong:
        yield known.get(6) or _squash(x.s[:, -1], x.v[:, -1])
    # A named mistake stays one, unless the loop does without the squash as well, as k-means does.
    if 7 in wrong and (wrong[7].code in UNEXPLAINED or (6 in wrong and not wrong[6].iteration)):
        yield _update(x)


def _logits(x: Numbers) -> Tensor:
    return x.b if "b" in x.given else x.c.clamp(min=1e-300).log()


def _is_mean(x: Numbers) -> bool:
    weights = x.c if x.weight is None else x.weight
    mean = weighted(normalize(weights, p=1, dim=2, eps=1e-30), x.u_hat)
    return "s" in x.given and bool((mean - x.s).norm() < 0.01 * x.s.norm())


def _squash(s: Tensor, v: Tensor) -> str:
    """By the last iteration."""
    if v.equal(s):
        return "unsquashed"
    return "late_squash" if (v - squash(s)).norm() < 0.01 * v.norm() else "squash"


def _update(x: Numbers) -> str:
    """By what the next b follows the votes, whether it is added to the last b or replaces it."""
    b, s, v = _logits(x), x.s[:, :-1], x.v[:, :-1]
    changes = [b[:, 1:], b.diff(dim=1)]
    along = agreements(x.u_hat, normalize(s, dim=-1, eps=1e-300))
    cosine = along / x.u_hat.norm(dim=-1)[:, None].clamp(min=1e-300)
    # Adding û · v, where each v has length 1, is Procedure 1 with a faulty squash.
    if _is_multiple(changes[0], along) or any(_is_multiple(each, cosine) for each in changes):
        return "direction"
    distances = [(x.u_hat[:, None] - each[:, :, None]).norm(dim=-1) for each in (s, v)]
    falls = any(_falls_with(change, each) for change in changes for each in distances)
    return "distance" if falls else "update"


def _is_multiple(values: Tensor, of: Tensor) -> bool:
    """In each iteration, and but for a constant in each row, which a softmax ignores."""
    values, of = (each - each.mean(dim=-1, keepdim=True) for each in (values, of))

    def total(each: Tensor) -> Tensor:
        return each.nansum(dim=(0, 2, 3), keepdim=True)

    factor = total(values * of) / total(of**2)
    left = total((values - factor * of) ** 2)
    return bool(((factor > 0) & (left < 1e-3 * total(values**2))).all())


def _falls_with(values: Tensor, distance: Tensor) -> bool:
    """Whether each voter prefers the nearer of any two outputs."""
    steps = values.gather(-1, distance.argsort(dim=-1)).diff(dim=-1)
    falling, rising = int((steps < 0).sum()), int((steps > 0).sum())
    return falling >= _FEWEST_PAIRS and rising <= 0.01 * falling
