"""Where each primary capsule sits on the image."""

from typing import NamedTuple

import torch
from torch import Tensor

from capsule_core.config import CapsNetConfig


class Place(NamedTuple):
    type: int
    row: int
    column: int
    top: int  # the corner of its window, in pixels
    left: int


def place(config: CapsNetConfig, capsule: int) -> Place:
    kind, cell = divmod(capsule, config.grid**2)
    row, column = divmod(cell, config.grid)
    return Place(kind, row, column, config.stride * row, config.stride * column)


def on_grid(config: CapsNetConfig, values: Tensor) -> Tensor:
    """One value for each capsule: (I,) -> (types, rows, columns)."""
    return values.reshape(config.primary_types, config.grid, config.grid)


def by_position(config: CapsNetConfig) -> Tensor:
    """The capsules cell after cell, where their own numbers run type after type."""
    return torch.arange(config.primary_capsules).view(config.primary_types, -1).T.flatten()


def window_centres(config: CapsNetConfig) -> Tensor:
    """The pixel at the middle of each grid row's, or column's, window."""
    return config.stride * torch.arange(config.grid) + config.window // 2
