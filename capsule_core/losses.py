"""The paper's losses, each summed within an image and averaged over the batch."""

import torch
from torch import Tensor


def margin_loss(
    v: Tensor, labels: Tensor, m_plus: float = 0.9, m_minus: float = 0.1, lam: float = 0.5
) -> Tensor:
    """Ask present classes to be longer than m⁺, and absent ones to be shorter than m⁻.

    ``labels`` is one class for each image, (B,), or a 0/1 mark for every class, (B, J).
    """
    length = v.norm(dim=-1)  # (B, J)
    T = labels if labels.ndim == 2 else torch.nn.functional.one_hot(labels, length.shape[-1])
    T = T.to(length.dtype)
    missed = T * (m_plus - length).relu() ** 2  # false negatives
    imagined = lam * (1 - T) * (length - m_minus).relu() ** 2  # false positives
    return (missed + imagined).sum(dim=-1).mean()


def reconstruction_loss(reconstructions: Tensor, images: Tensor) -> Tensor:
    """The squared error, summed over pixels."""
    return (reconstructions - images).square().flatten(1).sum(dim=-1).mean()


def total_loss(
    v: Tensor, labels: Tensor, reconstructions: Tensor, images: Tensor, alpha: float = 0.0005
) -> Tensor:
    return margin_loss(v, labels) + alpha * reconstruction_loss(reconstructions, images)
