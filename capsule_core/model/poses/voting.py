"""W, learned: from a part's look to its relation with each digit that it may belong to.

Shapes: G guesses, K features.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from capsule_core.model.poses.parts import LOOK, perceptron

GUESSES = 3  # for each class: a straight piece could lie in several places of a 7
DIGITS = tuple("0123456789")
FEATURES = 320
STEP = 5.0  # pixels: about how far a part lies from its digit's centre, so outputs can stay near 1
MOST_GROWTH = 0.4  # the logarithm of how much a vote may correct its part's scale


class Voter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = perceptron(len(LOOK), FEATURES, layers=3)  # from a look to its features
        self.out = nn.Linear(FEATURES, len(DIGITS) * GUESSES * 6)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From (..., K), W (..., 10, G, 4) and each guess's strength (..., 10, G), from 0 to 1."""
        out = self.out(features).reshape(*features.shape[:-1], len(DIGITS), GUESSES, 6)
        place, direction, growth, logit = out.split([2, 2, 1, 1], -1)
        size = torch.exp(MOST_GROWTH * torch.tanh(growth / 4))
        W = torch.cat([STEP * place, size * normalize(direction, dim=-1, eps=1e-3)], -1)
        return W, logit[..., 0].sigmoid()
