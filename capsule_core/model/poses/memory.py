"""W, remembered: a taught symbol needs no training.

Each part of an example is kept with W = (the part's pose)⁻¹ · (the symbol's pose). A new part
borrows W from the remembered parts that look most like it, and votes as usual.

Shapes: S symbols, G guesses, M remembered parts for each guess, K features, P parts.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from capsule_core.model.poses.geometry import SIZE, compose, inverse, squared_gaps
from capsule_core.model.poses.parts import blurred, directed, inked_cells, look
from capsule_core.model.poses.voting import GUESSES

PLACES = 36  # on each example
SCALES = (0.6, 0.78, 1.0, 1.28)  # of its parts, as a share of the symbol's own
UNLIKE, ALIKE = 0.2, 0.9
POWER = 1.0
EXTENT = 1.0


class Memory(NamedTuple):
    keys: Tensor  # (S, G, M, K)  unit vectors; those that only fill up the tensor are 0
    W: Tensor  # (S, G, M, 4)


def features(looks: Tensor) -> Tensor:
    return normalize(looks - looks.mean(-1, keepdim=True), dim=-1)


def remember(image: Tensor) -> Memory:
    """One upright example (1, H, W), as the memory of one symbol."""
    image = image[None] / (image.max() + 1e-9)
    cells, amount = inked_cells(image)
    centre = amount @ cells / amount.sum()
    size = (cells.amax(0) - cells.amin(0)).max() + 2
    symbol = torch.cat([centre, size[None] / SIZE * EXTENT, 0 * size[None]])

    # Each next place is the one that is farthest from those before it.
    gaps, chosen = squared_gaps(cells, cells), []
    distance = amount
    for n in range(PLACES):
        chosen.append(distance.argmax(0, keepdim=True))
        distance = torch.minimum(distance, gaps[chosen[-1]][0]) if n else gaps[chosen[-1]][0]
    places = cells[torch.cat(chosen)]
    # Each guess has its own sector of the symbol, so that a part's guesses differ.
    x, y = (places - centre).unbind(-1)
    places = places[(y.sign() * (1 - x / (x.abs() + y.abs() + 1e-6))).argsort()]

    scales = (symbol[2] * torch.tensor(SCALES)).repeat(PLACES)
    ink = blurred(image)
    poses = directed(
        ink, places[:, None].expand(-1, len(SCALES), -1).reshape(1, -1, 2), scales[None]
    )
    both_ways = torch.stack([poses, poses * torch.tensor([1.0, 1, -1, -1])], 2).flatten(1, 2)
    keys, W = features(look(ink, both_ways)), compose(inverse(both_ways), symbol)
    return Memory(keys.reshape(1, GUESSES, -1, keys.shape[-1]), W.reshape(1, GUESSES, -1, 4))


def recall(memory: Memory, looks: Tensor) -> tuple[Tensor, Tensor]:
    """W (P, S, G, 4) and the strengths (P, S, G) for parts with these looks."""
    cosine, nearest = (memory.keys @ features(looks).T).max(2)  # (S, G, P)
    W = memory.W.gather(2, nearest[..., None].expand(-1, -1, -1, 4))
    strength = ((cosine - UNLIKE) / (ALIKE - UNLIKE)).clamp(0, 1) ** POWER
    return W.permute(2, 0, 1, 3), strength.permute(2, 0, 1)
