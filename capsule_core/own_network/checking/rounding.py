"""How far rounding, or a small epsilon, can move each result of Procedure 1."""

import math

from torch import Tensor

from capsule_core.own_network.checking.numbers import Numbers, agreements, weighted

# The largest epsilons that count as small, when added to ‖s‖ and to ‖s‖².
LENGTH_EPSILON, SQUARE_EPSILON = 1e-3, 1e-4


def softmax_error(x: Numbers, c: Tensor, b_error: Tensor) -> Tensor:
    return 4 * x.error(c) + 2 * c * b_error.amax(dim=-1, keepdim=True)


def sum_error(x: Numbers) -> Tensor:
    c_error = x.error(x.c)
    if "c" not in x.given:
        b_error = x.error(x.b)
        if "b" not in x.given:
            b_error[:, 1:] += agreement_error(x).cumsum(dim=1)
        c_error = softmax_error(x, x.c, b_error)
    # Equal couplings are all rounded the same way. Otherwise the errors partly cancel.
    alike = weighted(c_error, x.u_hat).abs()
    apart = weighted(c_error**2, x.u_hat**2) + x.absolute**2 * x.c.square().sum(dim=2)[..., None]
    # NumPy adds float16 up in float16, and so rounds once for every input.
    adding = min(x.relative, 1e-3) * math.sqrt(x.u_hat.shape[1]) / 2
    return 2 * alike + 4 * apart.sqrt() + adding * x.s.abs().amax(-1, True) + 2 * x.error(x.s)


def agreement_error(x: Numbers) -> Tensor:
    """For all iterations but the last, whose agreement nothing uses."""
    s, v = x.s[:, :-1], x.v[:, :-1]
    v_error = 4 * x.error(v)
    if "v" not in x.given:
        length = s.norm(dim=-1, keepdim=True)
        v_error += epsilon_effect(length) + 8 * x.error(v.norm(dim=-1, keepdim=True))
    return agreements(x.u_hat.abs(), v_error) + x.absolute * v.abs().sum(dim=-1)[:, :, None]


def epsilon_effect(length: Tensor) -> Tensor:
    """On the length of squash(s)."""
    padded = (length + LENGTH_EPSILON).maximum((length**2 + SQUARE_EPSILON).sqrt())
    return length * (padded - length) / (1 + length**2) * 2


def is_an_epsilon(length: Tensor, ratio: Tensor) -> bool:
    """Whether one epsilon on ‖s‖ or on ‖s‖² explains these ratios of ‖v‖ to what it should be."""
    for power in (1, 2):
        for exponent in (-1, 1, 2):  # of the padded length, in the squash
            epsilons = length**power * (ratio ** (power / exponent) - 1)
            epsilon = epsilons[(ratio - 1).abs() > 0.2].median()
            fitted = (1 + epsilon / length**power) ** (exponent / power)
            if epsilon > 0 and ((fitted / ratio - 1).abs() < 0.03).all():
                return True
    return False
