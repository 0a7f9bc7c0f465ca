"""W, remembered: a taught symbol needs no training.

Each part of an example is kept with W = (the part's pose)⁻¹ · (the symbol's pose). A new part
borrows W from the remembered parts that look most like it, and votes as usual. Looks are compared
by the features that the network learned from digits.

Shapes: S symbols, G guesses, M remembered parts for each guess, K features, P parts.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from capsule_core.model.poses.geometry import SIZE, compose, half_turned, inverse, squared_gaps
from capsule_core.model.poses.parts import blurred, directed, inked_cells, look
from capsule_core.model.poses.voting import GUESSES

PLACES = 30  # on each example
# The gauge learned from digits, and is unsure of a symbol's scale. So each place is remembered at
# several, given here as shares of the symbol's own.
SCALES = (0.62, 0.78, 0.95, 1.15)
# One example says nothing of how drawings vary, so less is asked of a symbol than of a digit.
SYMBOL_TOLERANCE, LEAST_SYMBOL_PRESENCE = 2.0, 0.24
STRENGTH = 0.95  # of a perfect likeness. More finds more symbols, and takes more digits for them


class Memory(NamedTuple):
    keys: Tensor  # (S, G, M, K)  unit vectors
    W: Tensor  # (S, G, M, 4)


def remember(image: Tensor, describe: Callable[[Tensor], Tensor]) -> Memory:
    """One upright example (1, H, W), as the memory of one symbol. ``describe`` gives features."""
    image = image[None] / (image.max() + 1e-9)
    cells, amount = inked_cells(image)
    centre = amount @ cells / amount.sum()
    size = (cells.amax(0) - cells.amin(0)).max()[None] + 2  # a cell is 2 pixels wide
    symbol = torch.cat([centre, size / SIZE, 0 * size])

    # Each guess remembers its own sector of the symbol, so that a part's guesses differ.
    places = _far_apart(cells, amount)
    x, y = (places - centre).unbind(-1)
    around = y.sign() * (1 - x / (x.abs() + y.abs() + 1e-6))  # rises with the angle, as atan2 does
    places = places[around.argsort()][:, None].expand(-1, len(SCALES), -1).reshape(1, -1, 2)

    ink = blurred(image)
    poses = directed(ink, places, (symbol[2] * torch.tensor(SCALES)).repeat(1, PLACES))
    # In another drawing the same piece of stroke may point the other way.
    poses = torch.stack([poses, half_turned(poses)], 2).flatten(1, 2)
    keys, W = _keys(describe(look(ink, poses))), compose(inverse(poses), symbol)
    return Memory(keys.reshape(1, GUESSES, -1, keys.shape[-1]), W.reshape(1, GUESSES, -1, 4))


def recall(memory: Memory, features: Tensor) -> tuple[Tensor, Tensor]:
    """W (P, S, G, 4) and the strengths (P, S, G) for parts with these features (P, K)."""
    cosine, nearest = (memory.keys @ _keys(features).T).max(2)  # (S, G, P)
    W = memory.W.gather(2, nearest[..., None].expand(-1, -1, -1, 4))
    strength = STRENGTH * cosine.relu()
    return W.permute(2, 0, 1, 3), strength.permute(2, 0, 1)


def _keys(features: Tensor) -> Tensor:
    return normalize(features - features.mean(-1, keepdim=True), dim=-1)


def _far_apart(cells: Tensor, amount: Tensor) -> Tensor:
    """PLACES of the cells: the one with the most ink, then always the farthest from the rest."""
    chosen = [cells[amount.argmax(0, keepdim=True)]]
    for _ in range(PLACES - 1):
        gaps = squared_gaps(cells, torch.cat(chosen)).amin(1)
        chosen.append(cells[gaps.argmax(0, keepdim=True)])
    return torch.cat(chosen)
