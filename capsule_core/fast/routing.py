"""Routing that never forms the votes.

The votes û = W u are the network's largest tensor. Both uses of them can be regrouped:

    s_j  = Σ_i c_ij W_ij u_i     weigh u first, then one product with W for each j
    û_j|i · v_j = u_i · (W_ijᵀ v_j)   carry v back through W, then compare it with u
"""

import torch
from torch import Tensor

from capsule_core.routing import squash


def route_without_votes(u: Tensor, W: Tensor, iterations: int) -> Tensor:
    """u (B, I, K) and W (I, J, D, K) -> v (B, J, D)."""
    return last_iteration(u, W, iterations)[0]


def last_iteration(u: Tensor, W: Tensor, iterations: int) -> tuple[Tensor, Tensor]:
    """v (B, J, D), and the couplings c (B, I, J) that gave it."""
    # The long axis I goes last, where elementwise work is vectorised.
    u = u.mT.contiguous()  # (B, K, I)
    by_output = W.permute(1, 2, 3, 0).flatten(2).unbind()  # J times (D, K·I)

    def outputs(c: Tensor) -> Tensor:
        # One output at a time, so that the weighted copy of u stays in the processor's cache.
        s = [(c_j[:, None] * u).flatten(1) @ W_j.T for c_j, W_j in zip(c, by_output, strict=True)]
        return squash(torch.stack(s, dim=1))

    with torch.no_grad():  # c is a constant in the backward pass
        b = u.new_zeros(len(by_output), len(u), u.shape[-1])  # (J, B, I)
        for _ in range(iterations - 1):
            v = outputs(b.softmax(dim=0))
            for j, W_j in enumerate(by_output):
                b[j] += (v[:, j] @ W_j).view_as(u).mul_(u).sum(dim=1)
    c = b.softmax(dim=0)
    return outputs(c), c.permute(1, 2, 0)
