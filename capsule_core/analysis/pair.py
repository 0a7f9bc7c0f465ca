"""The arithmetic between one input i and one output j, term by term."""

from dataclasses import dataclass

from torch import Tensor

from capsule_core.routing import Routing


@dataclass(frozen=True)
class Pair:
    # c_ij = exp(b_ij) / Σ_k exp(b_ik). Large logits would overflow, so `shift` is first taken from
    # each, which leaves c as it is. It is 0 while the terms are small enough to read.
    b: Tensor  # (J,)
    shift: float
    exponentials: Tensor  # (J,)
    total: float
    c: Tensor  # (J,)
    # The agreement û_j|i · v_j.
    u_hat: Tensor  # (D,)
    v: Tensor  # (D,)
    products: Tensor  # (D,)
    agreement: float


def pair(routing: Routing, iteration: int, i: int, j: int) -> Pair:
    b, u_hat, v = routing.b[iteration, i], routing.u_hat[i, j], routing.v[iteration, j]
    shift = float(b.max()) if b.max().abs() > 10 else 0.0
    exponentials = (b - shift).exp()
    return Pair(
        b=b,
        shift=shift,
        exponentials=exponentials,
        total=float(exponentials.sum()),
        c=routing.c[iteration, i],
        u_hat=u_hat,
        v=v,
        products=u_hat * v,
        agreement=float(u_hat @ v),
    )
