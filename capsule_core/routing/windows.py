"""Which pixels each voter sees."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor


class Place(NamedTuple):
    type: int
    row: int
    column: int
    top: int  # the corner of its window, in pixels
    left: int


@dataclass(frozen=True)
class Windows:
    """Voters lie on a square grid, and are numbered type · grid² + row · grid + column."""

    types: int
    grid: int  # cells along each side
    size: int  # the side of one window, in pixels
    stride: int  # pixels from one window to the next

    def __len__(self) -> int:
        return self.types * self.grid**2

    def place(self, voter: int) -> Place:
        kind, cell = divmod(voter, self.grid**2)
        row, column = divmod(cell, self.grid)
        return Place(kind, row, column, self.stride * row, self.stride * column)

    def cut(self, images: Tensor) -> Tensor:
        """What the voters of each cell see: (B, 1, H, W) -> (B, grid², size, size)."""
        rows = images[:, 0].unfold(1, self.size, self.stride)
        return rows.unfold(2, self.size, self.stride).flatten(1, 2)
