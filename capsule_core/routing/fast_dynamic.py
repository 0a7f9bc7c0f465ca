"""Dynamic routing arranged for a CPU. rules/dynamic.py is the version to read, and to test against.

The long axis I goes last, where elementwise work is vectorised. For a batch, the votes û = W u are
the network's largest tensor. Both uses of them can be regrouped, so that they are never formed:

    s_j  = Σ_i c_ij W_ij u_i     weigh u first, then one product with W for each j
    û_j|i · v_j = u_i · (W_ijᵀ v_j)   carry v back through W, then compare it with u

The regrouped form reads W twice in each iteration. For a few images the votes are smaller than W,
so there they are formed after all.
"""

import torch
from torch import Tensor

from capsule_core.routing.squash import squash

SMALLEST_BATCH_WITHOUT_VOTES = 4


def last_iteration(u: Tensor, W: Tensor, iterations: int) -> tuple[Tensor, Tensor]:
    """u (B, I, K) and W (I, J, D, K) -> v (B, J, D), and the couplings c (B, I, J) that gave it."""
    few = 0 < len(u) < SMALLEST_BATCH_WITHOUT_VOTES
    votes = _FormedVotes(u, W) if few else _FactoredVotes(u, W)
    with torch.no_grad():  # c is a constant in the backward pass
        b = u.new_zeros(W.shape[1], len(u), len(W))  # (J, B, I)  line 2
        c = b + 1 / len(b)
        for iteration in range(iterations - 1):  # line 3
            v = squash(votes.weighted_sum(c, is_even=iteration == 0))  # lines 5 and 6
            votes.add_agreement(b, v)  # line 7
            c = b.softmax(dim=0)  # line 4
    return squash(votes.weighted_sum(c, is_even=iterations == 1)), c.permute(1, 2, 0)


class _FormedVotes:
    def __init__(self, u: Tensor, W: Tensor) -> None:
        by_input = torch.bmm(u.transpose(0, 1), W.flatten(1, 2).mT)  # (I, B, J·D)
        self.u_hat = by_input.flatten(1).T.contiguous().view(len(u), *W.shape[1:3], len(W))

    def weighted_sum(self, c: Tensor, is_even: bool) -> Tensor:
        return (c.transpose(0, 1)[:, :, None] @ self.u_hat.mT)[:, :, 0]

    def add_agreement(self, b: Tensor, v: Tensor) -> None:
        b += (v[:, :, None] @ self.u_hat)[:, :, 0].transpose(0, 1)


class _FactoredVotes:
    def __init__(self, u: Tensor, W: Tensor) -> None:
        self.u = u.mT.contiguous()  # (B, K, I)
        self.W = W.permute(1, 2, 3, 0).flatten(2)  # (J, D, K·I)
        self.by_output = self.W.unbind()

    def weighted_sum(self, c: Tensor, is_even: bool) -> Tensor:
        u, W = self.u, self.W
        if is_even:  # then one product serves every output
            return (u.flatten(1) @ W.flatten(0, 1).T).view(len(u), *W.shape[:2]) / len(W)
        # One output at a time, so that the weighted copy of u stays in the processor's cache.
        sums = [(c[j, :, None] * u).flatten(1) @ W_j.T for j, W_j in enumerate(self.by_output)]
        return torch.stack(sums, dim=1)

    def add_agreement(self, b: Tensor, v: Tensor) -> None:
        for j, W_j in enumerate(self.by_output):
            b[j] += (v[:, j] @ W_j).view_as(self.u).mul_(self.u).sum(dim=1)
