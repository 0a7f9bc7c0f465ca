"""Erasing what was printed before the digit was written: ruled lines and grids."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from capsule_core.ink.levels import Levels, Mask, extent, largest_piece

_SAMPLES = 48  # columns in which a line is looked for
_STEEPEST = 0.45  # 24°
_WIDEST = 0.04  # of its length
_FAINTEST = 0.12  # of the darkest ink; anything fainter is never taken for the digit


@dataclass(frozen=True)
class _Line:
    """Nearly horizontal. Upright lines are found in the transposed picture."""

    row: float  # in the middle column
    slope: float
    width: float
    depth: float
    half_band: float  # how far the line may stray to each side
    is_whole: bool  # it runs from edge to edge


def erase_lines(ink: Levels) -> Levels:
    """The ink without any thin, straight lines that run right across it."""
    if max(ink.shape) < 40 or min(ink.shape) < 16 or not ink.any():
        return ink
    across, down = _find_lines(ink), _find_lines(ink.T)
    if (across or down) and _are_printed(across, down, ink, rest := _without(ink, across, down)):
        return rest
    return ink


def _are_printed(across: list[_Line], down: list[_Line], ink: Levels, rest: Levels) -> bool:
    """Whether the lines are printed. A closely cropped 1, or a 7's bar, crosses a picture too."""
    lines = across + down
    parallel, depth = max(len(across), len(down)), max(line.depth for line in lines)
    is_ruled = parallel > 3 or min(len(across), len(down)) > 1 or (parallel == 3 and depth < 0.5)
    if is_ruled or depth < 0.6 * rest.max():
        return True
    length = ink.shape[1] if across else ink.shape[0]
    is_fine = all(line.width < length / 50 and abs(line.slope) < 0.15 for line in lines)
    is_all_lines = rest.max() < 0.5 * min(line.depth for line in lines)
    if is_all_lines and is_fine and (across or len(down) > 1):  # a lone upright line is a 1
        return True
    # A digit that a crop cuts on two sides comes close to the other two sides as well.
    main = largest_piece(rest > rest.max() / 2)
    margin = max(2, min(ink.shape) // 25)
    is_clear = main[margin:-margin, margin:-margin].sum() == main.sum()
    return bool(is_clear and (is_fine or parallel > 1) and extent(main) > 0.03 * length)


def _find_lines(ink: Levels) -> list[_Line]:
    """A Hough transform over a few columns, from which lines are taken, the fullest first."""
    height, length = ink.shape
    slack = 1 + length // 300  # paper is never quite flat
    columns = np.unique(np.linspace(0, length - 1, _SAMPLES).astype(int))
    samples = ink[:, columns]
    marked = samples > _FAINTEST * ink.max()
    near = ndimage.maximum_filter1d(marked, 2 * slack + 1, axis=0)

    turns = int(_STEEPEST * length / (2 * slack))
    slopes = np.arange(-turns, turns + 1) * 2 * slack / length
    shifts = np.round(slopes[:, None] * (columns - length / 2)).astype(int)  # (slopes, samples)
    margin = int(abs(shifts).max())
    inside = _count_along(np.ones_like(near), shifts, margin)
    share = _count_along(near, shifts, margin) / np.maximum(inside, 0.4 * len(columns))
    exact = _count_along(marked, shifts, margin) / np.maximum(inside, 1)
    score = np.where(share > 0.55, share + exact, 0)  # (slopes, rows)

    lines: list[_Line] = []
    reach = max(3, round(_WIDEST * length))
    rows = np.arange(-margin, height + margin)
    while score.any() and len(lines) < 150:
        turn, start = np.unravel_index(score.argmax(), score.shape)
        path = rows[start] + shifts[turn]
        seen = np.flatnonzero((path >= 0) & (path < height))
        seen = seen[near[path[seen], seen]]
        offsets = np.arange(-reach, reach + 1)
        where = path[seen] + offsets[:, None]
        strip = samples[where.clip(0, height - 1), seen] * (where >= 0) * (where < height)
        # The median along the line is its cross-section, without whatever crosses it.
        profile = np.median(strip, axis=1)
        parts, _ = ndimage.label(profile > 0.3 * profile[reach - slack : reach + slack + 1].max())
        own = offsets[(parts > 0) & (parts == parts[reach - slack : reach + slack + 1].max())]
        if 0 < len(own) <= max(3, _WIDEST * length):
            depth = float(np.median(strip[abs(offsets) <= slack].max(axis=0)))
            row, is_whole = rows[start] + own.mean(), share[turn, start] > 0.9
            lines.append(_Line(row, slopes[turn], len(own), depth, len(own) / 2 + slack, is_whole))
        score[:, abs(rows - rows[start]) <= len(own) + 2 * slack] = 0
    # Ruled lines may stop at the sheet's edge. No digit has five parallel strokes.
    is_ruled = sum(abs(line.slope - lines[0].slope) < 0.03 for line in lines) > 4
    return [line for line in lines if line.is_whole or (is_ruled and line.width < length / 60)]


def _count_along(marked: Mask, shifts: NDArray[np.int_], margin: int) -> NDArray[np.uint8]:
    """How many marked samples each line meets: (slopes, rows), from ``margin`` rows above."""
    padded = np.pad(marked.T.astype(np.uint8), ((0, 0), (2 * margin, 2 * margin)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(marked) + 2 * margin, axis=1)
    return np.asarray(windows[np.arange(len(padded)), shifts + margin].sum(axis=1, dtype=np.uint8))


def _without(ink: Levels, across: list[_Line], down: list[_Line]) -> Levels:
    cover_across, cover_down = _cover(ink.shape, across), _cover(ink.T.shape, down).T
    # Where printed lines cross, they are darker than either.
    rest = np.where(ink > cover_across + cover_down, ink, 0)
    # Lines too short to be found are as faint as the others.
    depth = min(line.depth for line in across + down)
    rest[rest < max(np.clip(rest.max() / 3, 0.4 * depth, 1.5 * depth), _FAINTEST * ink.max())] = 0
    # A stroke that arrives on one side of a line and leaves on the other runs through it.
    for lines, cover, axis in ((across, cover_across, 0), (down, cover_down, 1)):
        if lines:
            gap = 2 * int(max(line.half_band for line in lines)) + 3
            size = (gap, 1) if axis == 0 else (1, gap)
            bridged = ndimage.grey_closing(ndimage.maximum_filter(rest, gap // 2 | 1), size=size)
            rest = np.where(cover > 0, np.minimum(ink, np.maximum(rest, bridged)), rest)
    return rest.astype(np.float32)


def _cover(shape: tuple[int, ...], lines: list[_Line]) -> Levels:
    """For each pixel, the most ink that the lines could account for."""
    cover = np.zeros(shape, np.float32)
    columns = np.arange(shape[1])
    for line in lines:
        half = line.half_band
        path = line.row + line.slope * (columns - shape[1] / 2)
        rows = np.round(path + np.linspace(-half, half, int(2 * half) + 2)[:, None]).astype(int)
        seen = (rows >= 0) & (rows < shape[0])
        cover[rows[seen], np.broadcast_to(columns, rows.shape)[seen]] = 1.5 * line.depth
    return cover
