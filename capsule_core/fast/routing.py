"""Routing arranged for a CPU. The long axis I goes last, where elementwise work is vectorised.

For a batch, the votes û = W u are the network's largest tensor. Both uses of them can be regrouped,
so that they are never formed:

    s_j  = Σ_i c_ij W_ij u_i     weigh u first, then one product with W for each j
    û_j|i · v_j = u_i · (W_ijᵀ v_j)   carry v back through W, then compare it with u

That reads W twice in each iteration. For a few images the votes are smaller than W, and are formed.
"""

import torch
from torch import Tensor

from capsule_core.routing import squash

SMALLEST_BATCH_WITHOUT_VOTES = 4


def last_iteration(u: Tensor, W: Tensor, iterations: int) -> tuple[Tensor, Tensor]:
    """u (B, I, K) and W (I, J, D, K) -> v (B, J, D), and the couplings c (B, I, J) that gave it."""
    few = 0 < len(u) < SMALLEST_BATCH_WITHOUT_VOTES
    return (_with_votes if few else _without_votes)(u, W, iterations)


def _with_votes(u: Tensor, W: Tensor, iterations: int) -> tuple[Tensor, Tensor]:
    count, (inputs, outputs, size, _) = len(u), W.shape
    by_input = torch.bmm(u.transpose(0, 1), W.flatten(1, 2).mT)  # (I, B, J·D)
    u_hat = by_input.flatten(1).T.contiguous().view(count, outputs, size, inputs)

    with torch.no_grad():  # c is a constant in the backward pass
        b = u.new_zeros(count, outputs, 1, inputs)
        for _ in range(iterations - 1):
            b += squash(b.softmax(dim=1) @ u_hat.mT) @ u_hat
    c = b.softmax(dim=1)
    return squash(c @ u_hat.mT)[:, :, 0], c[:, :, 0].mT


def _without_votes(u: Tensor, W: Tensor, iterations: int) -> tuple[Tensor, Tensor]:
    u = u.mT.contiguous()  # (B, K, I)
    W = W.permute(1, 2, 3, 0).flatten(2)  # (J, D, K·I)
    by_output = W.unbind()

    def outputs(c: Tensor, is_even: bool) -> Tensor:
        if is_even:  # then one product serves every output
            s = (u.flatten(1) @ W.flatten(0, 1).T).view(len(u), *W.shape[:2])
            return squash(s / len(W))
        # One output at a time, so that the weighted copy of u stays in the processor's cache.
        sums = [(c[j, :, None] * u).flatten(1) @ W_j.T for j, W_j in enumerate(by_output)]
        return squash(torch.stack(sums, dim=1))

    with torch.no_grad():
        b = u.new_zeros(len(W), len(u), u.shape[-1])  # (J, B, I)
        c = b + 1 / len(W)
        for iteration in range(iterations - 1):
            v = outputs(c, is_even=iteration == 0)
            for j, W_j in enumerate(by_output):
                b[j] += (v[:, j] @ W_j).view_as(u).mul_(u).sum(dim=1)
            c = b.softmax(dim=0)
    return outputs(c, is_even=iterations == 1), c.permute(1, 2, 0)
