"""The loss of one batch: the paper's, and what a recipe adds to it."""

import numpy as np
import torch
from torch import Tensor

from capsule_core.model.losses import margin_loss, total_loss, vote_loss
from capsule_core.model.network import CapsNet
from capsule_core.model.recipe import Recipe

_LEAST_INK = 1e-6  # so that a blank image still has voters to choose from


def batch_loss(
    model: CapsNet,
    images: Tensor,
    labels: Tensor,
    recipe: Recipe,
    step: int,
    reconstructs: bool = True,
) -> Tensor:
    """Every random choice depends only on the seed and the step, so a run resumes exactly."""
    random = np.random.default_rng([recipe.seed, 3, step])
    u = model.primary_capsules(images)  # (B, I, K)
    v, _ = model.outputs(with_voter_dropout(u, recipe.voter_dropout, random))
    if reconstructs:
        loss = total_loss(v, labels, model.decode(v, labels), images, recipe.alpha)
    else:
        loss = margin_loss(v, labels)
    if recipe.decoded_votes:
        voters = voters_by_ink(model, images, recipe.decoded_votes, random)  # (B, n)
        u_hat = model.votes(u)[torch.arange(len(u))[:, None], voters]  # (B, n, J, D)
        loss = loss + recipe.alpha * vote_loss(decoded_votes(model, u_hat, labels), images)
    return loss


def with_voter_dropout(u: Tensor, share: float, random: np.random.Generator) -> Tensor:
    """Silence a random share of the voters. The rest are not scaled up, so ‖u‖ stays below 1."""
    if not share:
        return u
    return u * torch.from_numpy(random.random((*u.shape[:2], 1)) >= share).to(u)


def voters_by_ink(
    model: CapsNet, images: Tensor, count: int, random: np.random.Generator
) -> Tensor:
    """Draw different voters for each image, in proportion to the ink that each sees: (B, count)."""
    ink = model.windows.cut(images).sum(dim=(2, 3)).repeat(1, model.windows.types).cpu()
    generator = torch.Generator().manual_seed(int(random.integers(2**63)))
    count = min(count, ink.shape[1])
    return torch.multinomial(ink + _LEAST_INK, count, generator=generator).to(images.device)


def decoded_votes(model: CapsNet, u_hat: Tensor, classes: Tensor) -> Tensor:
    """Draw n votes for one class of each image: (B, n, J, D) and (B,) -> (B, n, H, W)."""
    pictures = model.decode(u_hat.flatten(0, 1), classes.repeat_interleave(u_hat.shape[1]))
    return torch.unflatten(pictures[:, 0], 0, u_hat.shape[:2])
