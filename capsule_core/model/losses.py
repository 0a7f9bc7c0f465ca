"""The paper's losses, each summed within an image and averaged over the batch."""

from torch import Tensor
from torch.nn import functional


def margin_loss(
    v: Tensor, labels: Tensor, m_plus: float = 0.9, m_minus: float = 0.1, lam: float = 0.5
) -> Tensor:
    """Eq. 4: ask present classes to be longer than m⁺, and absent ones to be shorter than m⁻.

    ``labels`` is one class for each image, (B,), or a 0/1 mark for every class, (B, J).
    """
    length: Tensor = v.norm(dim=-1)  # (B, J)  ‖v_k‖
    T = labels if labels.ndim == 2 else functional.one_hot(labels.long(), length.shape[-1])
    T = T.to(length.dtype)
    missed = T * (m_plus - length).relu() ** 2  # Eq. 4, first term: false negatives
    imagined = lam * (1 - T) * (length - m_minus).relu() ** 2  # second term: false positives
    return (missed + imagined).sum(dim=-1).mean()


def reconstruction_loss(reconstructions: Tensor, images: Tensor) -> Tensor:
    """Section 4.1: the squared error, summed over pixels."""
    # Flattened first: (B, 1, H, W) less (B, H, W) would broadcast to every pair of images.
    return (reconstructions.flatten(1) - images.flatten(1)).square().sum(dim=-1).mean()


def total_loss(
    v: Tensor, labels: Tensor, reconstructions: Tensor, images: Tensor, alpha: float = 0.0005
) -> Tensor:
    """Section 4.1: α keeps the reconstruction from dominating the margin loss."""
    return margin_loss(v, labels) + alpha * reconstruction_loss(reconstructions, images)


def vote_loss(guesses: Tensor, images: Tensor) -> Tensor:
    """Not in the paper: section 4.1's error for single votes, so that a part predicts the whole.

    ``guesses`` are n decoded votes for each image's true class, (B, n, H, W). Their errors add up.
    """
    return (guesses.flatten(2) - images.flatten(1)[:, None]).square().sum(dim=(1, 2)).mean()
