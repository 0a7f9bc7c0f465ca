"""Drawings of things that are no digit: letters, shapes and scribbles, as pen strokes."""

from collections.abc import Iterator

import numpy as np
from scipy import interpolate

from capsule_core.ink.strokes import Stroke

# Each pair of figures is a point (x, y) on a grid from 0 to 8, and a space lifts the pen. Letters
# that are written as a digit is, such as O, I, S, Z and g, are left out.
LETTERS = {
    "A": "184078 2565",
    "C": "7140211315274877",
    "E": "70101878 1464",
    "F": "701018 1454",
    "H": "1018 7078 1474",
    "K": "1018 701478",
    "L": "101878",
    "M": "0800458088",
    "N": "18107870",
    "P": "18105072735414",
    "R": "1810507273541478",
    "T": "0080 4048",
    "U": "101628687670",
    "V": "104870",
    "W": "0028436880",
    "X": "1078 7018",
    "Y": "104470 4448",
    "a": "623113163866626678",
    "e": "14747240211316386877",
    "f": "7150403238 1363",
    "h": "1018 1543636468",
    "k": "2028 632568",
    "m": "0207 03224347 43628387",
    "n": "1118 1341627378",
    "t": "30374867 1262",
}
SHAPES = {
    "arrow": "0484 518457",
    "cross": "0484 4048",
    "dash": "0484",
    "equals": "0282 0686",
    "face": "40200206286886826040 2323 6363 25365665",
    "hash": "3028 6058 0383 0686",
    "heart": "480301204260818348",
    "house": "1813407378181373",
    "square": "0080880800",
    "star": "184078038318",
    "tick": "053880",
    "triangle": "08408808",
    "wave": "041224364452647684",
}


def non_digits(count: int, seed: int) -> Iterator[tuple[str, list[Stroke]]]:
    """(kind, strokes), ``count`` of each kind."""
    random = np.random.default_rng(seed)
    for kind, outlines in (("letters", LETTERS), ("shapes", SHAPES)):
        for outline in np.resize(list(outlines.values()), count):
            yield kind, _by_hand(outline, random)
    for _ in range(count):
        points = random.random((random.integers(6, 14), 2))
        curve = interpolate.CubicSpline(np.linspace(0, 1, len(points)), points)
        yield "scribbles", [curve(np.linspace(0, 1, 100))]


def _by_hand(outline: str, random: np.random.Generator) -> list[Stroke]:
    """Slanted, stretched and unsteady."""
    strokes = [np.array(list(stroke), float).reshape(-1, 2) for stroke in outline.split()]
    warp = np.eye(2) + random.normal(0, 0.1, (2, 2))
    return [(stroke + random.normal(0, 0.2, stroke.shape)) @ warp for stroke in strokes]
