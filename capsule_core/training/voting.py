"""Measuring the votes: who supports the winner, how well they agree, and what routing changes."""

from array import array
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from capsule_core.analysis.pose import draw
from capsule_core.model.network import DRAWN_LENGTH, CapsNet

STRONGEST = 8  # voters
HEARD = 1000  # images, on which a capsule must once be long, or else it counts as silent


@dataclass(frozen=True)
class VoteScores:
    # The mean cosine between two of the strongest voters' votes. None if there is only one voter.
    winner_cosine: float | None
    runner_up_cosine: float | None  # the same voters' votes for the second longest capsule
    # Squared errors against the input, summed over pixels.
    decoded_vote_error: float  # of one strong voter's vote for the winner, decoded
    mean_image_error: float  # of the mean of the measured images of its class
    half_support_voters: int  # the fewest that give half of the winner's support; the median
    routing_changes_winner: float  # the share of images, from the first iteration to the last


def votes_for(model: CapsNet, u: Tensor, classes: Tensor) -> Tensor:
    """Eq. 2 for one class of each image, which needs a tenth of the memory: -> (B, I, D)."""
    u_hat = u.new_empty(*u.shape[:2], model.config.class_dim)
    for j in set(classes.tolist()):
        u_hat[classes == j] = torch.einsum("idk,bik->bid", model.W[:, j], u[classes == j])
    return u_hat


def support(u_hat: Tensor, c: Tensor, v: Tensor, classes: Tensor) -> Tensor:
    """c_ij û_j|i · v_j / ‖v_j‖, given the votes for one class j of each image: -> (B, I).

    Each is what one voter adds along v_j, so that under Procedure 1 they sum to ‖s_j‖.
    """
    images = torch.arange(len(v))
    direction = functional.normalize(v[images, classes], dim=-1)
    return c[images, :, classes] * torch.einsum("bid,bd->bi", u_hat, direction)


def voters_for_half(supports: Tensor) -> Tensor:
    """How many of the strongest voters give half of the sum: (B, I) -> (B,)."""
    running = supports.sort(descending=True).values.cumsum(dim=1)
    return (running >= running[:, -1:] / 2).byte().argmax(dim=1) + 1


def mean_cosine(votes: Tensor) -> Tensor:
    """Over all pairs of two different votes: (B, n, D) -> (B,). A vote of zero counts as 0."""
    unit, count = functional.normalize(votes, dim=-1), votes.shape[1]
    return (unit @ unit.mT).triu(diagonal=1).sum(dim=(1, 2)) / (count * (count - 1) / 2)


def guess(model: CapsNet, vote: Tensor, classes: Tensor) -> Tensor:
    """Decode one vote of each image, (B, D), at the length of a present class: -> (B, 1, H, W)."""
    return draw(model, DRAWN_LENGTH * functional.normalize(vote, dim=-1), classes)


class VoteTally:
    """Scores that grow batch by batch."""

    def __init__(self, model: CapsNet, digits: int = 1) -> None:
        """The model's answer is its ``digits`` longest capsules, in any order."""
        self._model, self._digits = model, digits
        self._winner_cosine = self._runner_up_cosine = self._vote_error = 0.0
        self._changed = 0
        self.longest = torch.zeros(model.config.primary_capsules)  # of each u, on the first images
        self._halves = array("q")
        classes, pixels = model.config.classes, model.config.image_size**2
        self._class_sums = torch.zeros(classes, pixels, dtype=torch.float64)
        self._class_counts = torch.zeros(classes, dtype=torch.int64)
        self._squares = 0.0

    @torch.no_grad()
    def add(self, images: Tensor, labels: Tensor, u: Tensor, v: Tensor, c: Tensor) -> None:
        """A batch, with the u, v and c that the model has made of it."""
        model = self._model
        if len(heard := u[: max(HEARD - len(self._halves), 0)]):
            self.longest = self.longest.maximum(heard.norm(dim=-1).amax(dim=0).float().cpu())
        winners, runners_up = v.norm(dim=-1).topk(2).indices.T
        u_hat = votes_for(model, u, winners)
        supports = support(u_hat, c, v, winners)
        self._halves.extend(voters_for_half(supports).tolist())

        count = min(STRONGEST, u.shape[1])
        strongest = torch.arange(len(u))[:, None], supports.topk(count).indices
        votes, rival_votes = u_hat[strongest], votes_for(model, u, runners_up)[strongest]
        self._winner_cosine += float(mean_cosine(votes).sum())
        self._runner_up_cosine += float(mean_cosine(rival_votes).sum())
        for vote in votes.unbind(dim=1):
            self._vote_error += float((guess(model, vote, winners) - images).square().sum()) / count

        first, _ = model.outputs(u, iterations=1)
        self._changed += int((self._answer(first) != self._answer(v)).any(dim=1).sum())

        pixels = images.flatten(1).cpu().double()
        self._class_sums.index_add_(0, labels.cpu(), pixels)
        self._class_counts += labels.cpu().bincount(minlength=len(self._class_counts))
        self._squares += float(pixels.square().sum())

    def _answer(self, v: Tensor) -> Tensor:
        answer: Tensor = v.norm(dim=-1).topk(self._digits).indices.sort().values
        return answer

    @property
    def scores(self) -> VoteScores:
        count, has_pairs = len(self._halves), self._model.config.primary_capsules > 1
        # Σ‖x − mean‖² = Σ‖x‖² − ‖Σx‖² / n, which needs no second pass through the images.
        of_means = self._class_sums.square().sum(dim=1) / self._class_counts.clamp(min=1)
        return VoteScores(
            winner_cosine=self._winner_cosine / count if has_pairs else None,
            runner_up_cosine=self._runner_up_cosine / count if has_pairs else None,
            decoded_vote_error=self._vote_error / count,
            mean_image_error=max(self._squares - float(of_means.sum()), 0) / count,
            half_support_voters=int(torch.frombuffer(self._halves, dtype=torch.int64).median()),
            routing_changes_winner=self._changed / count,
        )
