"""The settings of a training run."""

import math
from dataclasses import dataclass

from capsule_core.errors import InputError

FURTHER_RATES = 0.7  # the second cycle's peaks, as a share of the first's
FURTHER_DECAY = 0.1


@dataclass(frozen=True)
class Recipe:
    steps: int = 4200
    batch_size: int = 128
    seed: int = 0
    conv_rate: float = 1e-3
    # Ten times the convolutions' rate. W then grows large enough for agreement to move the
    # couplings; with one rate for both, they stay close to even.
    w_rate: float = 1e-2
    decoder_rate: float = 3e-3
    warm_up: float = 0.1  # share of the steps
    alpha: float = 0.002  # weight of the reconstruction loss
    pen_share: float = 0.15  # of each batch, when there are pen strokes
    validation_share: float = 1 / 12  # 5,000 of MNIST's 60,000
    validate_every: int = 300  # steps; each validation also writes a checkpoint
    # The steps of a second cycle, for a network that has learned what the first can teach. In it
    # the images are also distorted elastically, and the convolutions have weight decay.
    further_steps: int = 0
    augmentation: float = 1.0  # scales the random rotation, zoom, shear and shift of each image
    voter_dropout: float = 0.0  # the share of voters silenced at random, so that no few decide
    decoded_votes: int = 0  # single votes of each image that the vote loss decodes

    def __post_init__(self) -> None:
        rules = {
            "steps, batch_size and validate_every must be 1 or more": (
                min(self.steps, self.batch_size, self.validate_every) >= 1
            ),
            "the seed, the rates and alpha must not be negative": (
                min(self.seed, self.conv_rate, self.w_rate, self.decoder_rate, self.alpha) >= 0
            ),
            "warm_up, pen_share and voter_dropout must be at least 0 and under 1": all(
                0 <= share < 1 for share in (self.warm_up, self.pen_share, self.voter_dropout)
            ),
            "further_steps, augmentation and decoded_votes must not be negative": (
                min(self.further_steps, self.augmentation, self.decoded_votes) >= 0
            ),
            "validation_share must lie between 0 and 1": 0 < self.validation_share < 1,
        }
        for rule, holds in rules.items():
            if not holds:
                raise InputError("bad_recipe", f"In a recipe, {rule}.")

    @property
    def total_steps(self) -> int:
        return self.steps + self.further_steps

    def is_further(self, step: int) -> bool:
        return self.steps <= step < self.total_steps

    def rate_factor(self, step: int) -> float:
        if self.is_further(step):
            return FURTHER_RATES * self._cycle((step - self.steps) / self.further_steps)
        return self._cycle(step / self.steps)

    def _cycle(self, done: float) -> float:
        """Up from a 25th of the peak rate, then down to zero, along half cosines."""
        if done < self.warm_up:
            return 1 - 0.96 * (1 + math.cos(math.pi * done / self.warm_up)) / 2
        return (1 + math.cos(math.pi * (done - self.warm_up) / (1 - self.warm_up))) / 2


PARTS_RECIPE = Recipe(
    steps=4500,
    batch_size=64,
    conv_rate=3e-3,
    alpha=0.005,
    pen_share=0.2,
    validate_every=500,
    augmentation=0.6,
    voter_dropout=0.2,
    decoded_votes=2,
)
