"""Comparing what a line should give with what it gave, and naming the likely cause."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

from capsule_core.own_network.checking.finding import Finding
from capsule_core.own_network.checking.numbers import Numbers
from capsule_core.routing.squash import squash

Mistakes = Iterable[tuple[str, Tensor]]  # a code, and what the line gives with that mistake in it

_UNEXPLAINED = 0.05  # the share of the difference that a named mistake may leave over
_CLOSER = 5  # times, by which it must beat any other, where the mistakes are rivals


@dataclass(frozen=True)
class Comparison:
    line: int
    name: str  # of the quantity
    expected: Tensor  # (B, iterations, rows, columns)
    got: Tensor
    tolerance: Tensor
    otherwise: str  # the code if none of the mistakes explains it
    mistakes: Callable[[], Mistakes] = tuple  # the commonest first
    missing: str = ""  # those of the line's inputs that we filled in
    are_rivals: bool = False  # whether its mistakes may look alike, and no one includes another
    if_unnamed: tuple[str, ...] = ()  # keys of finding.ASIDES

    def finding(self) -> Finding | None:
        # NaN compares as false, and has a finding of its own.
        difference = (self.got - self.expected).abs()
        wrong = (difference > self.tolerance) & difference.isfinite()
        if not wrong.any():
            return None
        iterations = wrong.any(dim=(0, 2, 3))
        iteration = int(iterations.nonzero()[0])
        code = self._cause(difference.isfinite())
        if not code and iterations[1:].any():  # in the first alone, even couplings fit many causes
            code = self._cause(difference.isfinite() & iterations[:, None, None])
        if code and code.startswith("other_rule."):
            return Finding.of_other_rule([code.removeprefix("other_rule.")], self.line)
        asides = ["last_only"] * (0 < iteration == len(iterations) - 1 and self.line < 7)
        worst = difference.where(wrong, 0)[:, iteration]
        example, row, column = map(int, torch.unravel_index(worst.argmax(), worst.shape))
        expected, got = self.expected[example, iteration, row], self.got[example, iteration, row]
        if self.name == "v" and not got.norm().isclose(expected.norm(), rtol=0.01, atol=0):
            quantity, pair = f"‖v[{row}]‖", (expected.norm(), got.norm())
        else:
            quantity, pair = f"{self.name}[{row}, {column}]", (expected[column], got[column])
        return Finding.at(
            code or ("cannot_confirm" if self.missing else self.otherwise),
            self.line,
            iteration,
            quantity,
            float(pair[0]),
            float(pair[1]),
            example if len(self.got) > 1 else None,
            self.missing,
            [*asides, *(() if code else self.if_unnamed)],
        )

    def _cause(self, finite: Tensor) -> str | None:
        def distance(values: Tensor) -> float:
            return float((self.got - values)[finite].nan_to_num(0).norm())

        whole, size = distance(self.expected), distance(torch.zeros(()))
        rounding = min(
            float(self.tolerance.expand_as(finite)[finite].nan_to_num(0).norm()), whole / 4
        )
        left = [(code, distance(values)) for code, values in self.mistakes()]
        best = min((rest for _, rest in left), default=math.inf)
        enough = max(min(2 * best, _UNEXPLAINED * min(whole, size)), rounding)
        fitting = [(code, rest) for code, rest in left if rest <= enough]
        if fitting and self.are_rivals:
            code, rest = min(fitting, key=lambda each: each[1])
            is_clear = all(other >= _CLOSER * rest for name, other in left if name != code)
            return code if is_clear else None
        return fitting[0][0] if fitting else None


def first_non_finite(numbers: Numbers) -> Finding | None:
    """Where NaN or infinity first appears. All that follows from there is a consequence."""
    u_hat, b, c, s, v = numbers.u_hat, numbers.b, numbers.c, numbers.s, numbers.v

    def finding(code: str, line: int, t: int, name: str, got: Tensor, expected: Tensor) -> Finding:
        example, *place = (~got.isfinite()).nonzero()[0].tolist()
        pair = float(expected[example, *place]), float(got[example, *place])
        return Finding.at(code, line, t, f"{name}{place}", *pair, example if len(got) > 1 else None)

    if not u_hat.isfinite().all():
        return finding("votes_not_finite", 1, 0, "û", u_hat, torch.zeros_like(u_hat))
    if (b[:, 0].isnan() | b[:, 0].isposinf()).any():  # a start of −∞ only forbids a pair
        return finding("not_finite", 2, 0, "b", b[:, 0], torch.zeros_like(b[:, 0]))
    for t in range(b.shape[1]):
        if not c[:, t].isfinite().all():
            code = "softmax_overflow" if b[:, t].max() > 11 else "not_finite"  # float16's limit
            return finding(code, 4, t, "c", c[:, t], b[:, t].softmax(dim=-1))
        if not s[:, t].isfinite().all():
            expected = torch.einsum("bij,bijd->bjd", c[:, t], u_hat)
            return finding("not_finite", 5, t, "s", s[:, t], expected)
        if (broken := ~v[:, t].isfinite().all(dim=-1)).any():
            at_zero = s[:, t][broken].norm(dim=-1).max() < 1e-3  # its square may underflow
            code = "squash_nan_at_zero" if at_zero else "not_finite"
            return finding(code, 6, t, "v", v[:, t], squash(s[:, t]))
        if (
            t + 1 < b.shape[1]
            and not (got := b[:, t + 1].where(b[:, t].isfinite(), 0)).isfinite().all()
        ):
            expected = b[:, t] + torch.einsum("bijd,bjd->bij", u_hat, v[:, t])
            return finding("not_finite", 7, t, "b", got, expected)
    return None
