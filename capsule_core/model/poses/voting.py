"""W, learned: from a part's look to its relation with each digit that it may belong to."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from capsule_core.model.poses.parts import LOOK, perceptron

GUESSES = 3  # for each class: a straight piece could lie in several places of a 7
DIGITS = tuple("0123456789")


class Voter(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = perceptron(len(LOOK), width, 3)
        self.out = nn.Linear(width, len(DIGITS) * GUESSES * 6)

    def forward(self, looks: Tensor) -> tuple[Tensor, Tensor]:
        """W (B, P, 10, G, 4), and the logit of each guess's strength (B, P, 10, G)."""
        out = self.out(self.hidden(looks)).reshape(looks.shape[0], -1, len(DIGITS), GUESSES, 6)
        place, direction, growth, logit = out.split([2, 2, 1, 1], -1)
        axis = normalize(direction, dim=-1, eps=1e-3) * torch.exp(0.4 * torch.tanh(growth / 4))
        return torch.cat([5 * place, axis], -1), logit[..., 0]
