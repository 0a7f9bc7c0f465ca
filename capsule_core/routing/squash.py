"""The non-linearity of a capsule."""

import torch
from torch import Tensor


def squash(s: Tensor, dim: int = -1) -> Tensor:
    """Keep a vector's direction and bring its length into [0, 1).

    Eq. 1, ‖s‖² / (1 + ‖s‖²) · s / ‖s‖, with one ‖s‖ cancelled so that 0 maps to 0.
    """
    length = torch.linalg.vector_norm(s, dim=dim, keepdim=True)
    squashed: Tensor = s * (length / (1 + length**2))
    return squashed
