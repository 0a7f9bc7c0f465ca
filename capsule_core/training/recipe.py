"""The settings of a training run."""

import math
from dataclasses import dataclass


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

    def rate_factor(self, step: int) -> float:
        """One cycle: up from a 25th of the peak rate, then down to zero, along half cosines."""
        done = step / self.steps
        if done < self.warm_up:
            return 1 - 0.96 * (1 + math.cos(math.pi * done / self.warm_up)) / 2
        return (1 + math.cos(math.pi * (done - self.warm_up) / (1 - self.warm_up))) / 2
