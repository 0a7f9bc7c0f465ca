"""Which capsules are silent: those that are never long, whatever the input."""

from torch import Tensor

LONG = 0.1  # m⁻ of the margin loss, below which the paper counts a capsule as absent


def silent(longest: Tensor) -> list[int]:
    """``longest`` is (I,): the greatest length that each capsule has had."""
    return (longest < LONG).nonzero()[:, 0].tolist()
