"""A trace's numbers, and how much rounding they have been through."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from capsule_core.routing.trace import Trace

# Far above float32's own rounding, so that another order of summing is never called a mistake.
_SINGLE_PRECISION = 2e-5
_HALF_UNDERFLOW = 5e-7  # a few of float16's smallest steps
_MASKING_LOGIT = -1e3


@dataclass(frozen=True)
class Numbers:
    u_hat: Tensor  # (B, I, J, D)
    b: Tensor  # (B, r, I, J)
    c: Tensor  # (B, r, I, J)
    s: Tensor  # (B, r, J, D)
    v: Tensor  # (B, r, J, D)
    weight: Tensor | None  # (B, r, I, J)  of each vote in s, where that is not c
    masked: Tensor  # (B, 1, I, 1)  the inputs that are padding
    given: frozenset[str]
    relative: float  # any number may be off by this share of itself,
    absolute: float  # and by this much

    @classmethod
    def of(cls, trace: Trace) -> Self:
        steps = [getattr(trace, name).detach().cpu() for name in trace.given]
        relative = max(map(_relative_rounding, [trace.u_hat.detach().cpu(), *steps]))
        underflow = _HALF_UNDERFLOW if relative > _SINGLE_PRECISION else 1e-30
        quantities = (trace.u_hat, trace.b, trace.c, trace.s, trace.v)
        u_hat, b, c, s, v = (each.detach().cpu().double() for each in quantities)
        absolute = max(underflow, _decimal_rounding(steps))
        weight = None if trace.weight is None else trace.weight.detach().cpu().double()
        masked = masked_inputs(b, c)[:, None, :, None]
        return cls(u_hat, b, c, s, v, weight, masked, frozenset(trace.given), relative, absolute)

    def unmasked(self, pairs: Tensor) -> Tensor:
        """NaN for the inputs that are padding, which no comparison counts."""
        return pairs.masked_fill(self.masked, torch.nan)

    def error(self, values: Tensor) -> Tensor:
        """How far rounding may have moved each of these values."""
        return self.relative * values.abs() + self.absolute

    def missing(self, *names: str) -> str:
        return ", ".join(name for name in names if name not in self.given)


def weighted(c: Tensor, u_hat: Tensor) -> Tensor:
    """Line 5, for all iterations."""
    return torch.einsum("brij,bijd->brjd", c, u_hat)


def agreements(u_hat: Tensor, v: Tensor) -> Tensor:
    """û · v, for all iterations."""
    return torch.einsum("bijd,brjd->brij", u_hat, v)


def masked_inputs(b: Tensor, c: Tensor) -> Tensor:
    """(B, I): those whose couplings are all zero, or whose logits are all far below it."""
    masked = (c == 0).all(dim=(1, 3)) | (b[:, 0] <= _MASKING_LOGIT).all(dim=-1)
    return masked & ~masked.all()  # couplings that are zero everywhere are a fault


def _relative_rounding(values: Tensor) -> float:
    """By the values as well as their type, since half precision is often widened to be saved."""
    for half in (torch.bfloat16, torch.float16):
        if values.dtype == half:
            return torch.finfo(half).eps
    finite = values[values.isfinite()]
    if (finite * 16).frac().any():  # numbers such as 0, 3 and 0.25 are exact in every type
        for half in (torch.bfloat16, torch.float16):
            if finite.to(half).to(finite.dtype).equal(finite) and finite.min() < finite.max():
                return torch.finfo(half).eps
    return _SINGLE_PRECISION


def _decimal_rounding(steps: list[Tensor]) -> float:
    """Half of the last place, if all were rounded to a few decimals, as when copied from print."""
    values = torch.cat([torch.zeros(0), *(each[each.isfinite()].double() for each in steps)])
    for places in range(1, 9):
        shifted = values * 10**places
        # float32 cannot hold a decimal exactly.
        if ((shifted - shifted.round()).abs() <= 2e-7 * shifted.abs()).all():
            return 0.5 * 10.0**-places if places > 1 else 0.0
    return 0.0
