"""Setting images aside for validation.

The choice depends on the labels alone, not on a run's seed, so it can be made again later.
"""

import numpy as np
import torch

from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError


def hold_out(data: Labelled, share: float) -> tuple[Labelled, Labelled]:
    """(training, validation), each in the data's order.

    Data that comes shuffled, as MNIST does, gives up its end, which is the usual split. Any other
    gives up a random share of each class, and every class keeps an image to train on.
    """
    sizes = data.labels.bincount()
    start = len(data) - round(len(data) * share)
    at_end = data.labels[start:].bincount(minlength=len(sizes))
    if ((at_end - share * sizes).abs() <= 0.25 * share * sizes).all():
        return data[:start], data[start:]

    random = np.random.default_rng(0)
    held = np.zeros(len(data), dtype=bool)
    for label, size in enumerate(sizes.tolist()):
        if size > 1:
            count = min(max(round(size * share), 1), size - 1)
            members = np.flatnonzero(data.labels.numpy() == label)
            held[random.permutation(members)[:count]] = True
    if not held.any():
        raise InputError(
            "too_little_data",
            f"{len(data)} images are too few to train and to validate on: no class has two.",
        )
    return data[torch.from_numpy(~held)], data[torch.from_numpy(held)]
