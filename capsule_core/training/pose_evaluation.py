"""How well a network of poses reads: sheets whose contents are known, and the scores on them.

An answer counts only if it is the strongest whole, or lies where its digit does. A 6 that is read
as a 9 upside down is a mistake.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from capsule_core.data.labelled import Labelled
from capsule_core.data.omniglot import Character
from capsule_core.data.pen import PenDigit
from capsule_core.ink.framing import STROKE_WIDTH
from capsule_core.ink.strokes import Stroke, render_sheet
from capsule_core.model.poses.agreement import ITERATIONS
from capsule_core.model.poses.geometry import SIZE, compose, inverse
from capsule_core.model.poses.network import PoseNet
from capsule_core.model.poses.scene import Scene, Whole

HAVE_AN_ANGLE = "2345679"  # 0, 1 and 8 are much the same upside down
_CENTRE = 14.5  # of an MNIST digit
_NEAR = 8  # pixels: a whole that is further from a digit is not that digit


@dataclass(frozen=True)
class Share:
    hits: int
    count: int

    def __str__(self) -> str:
        return f"{self.hits / self.count:.2%} ({self.hits} of {self.count})"


def pose_of(x: float, y: float, angle: float, scale: float = 1.0) -> Tensor:
    turn = math.radians(angle)
    return torch.tensor([x, y, scale * math.cos(turn), -scale * math.sin(turn)]).float()


def placed(images: Tensor, poses: Tensor, side: int) -> Tensor:
    """MNIST's digits (N, 1, 28, 28) at their poses (N, 4), on one sheet (1, side, side)."""
    steps = torch.arange(side) + 0.5
    x, y, a, b = inverse(poses)[:, None, None].unbind(-1)
    grid = torch.stack([x + a * steps - b * steps[:, None], y + b * steps + a * steps[:, None]], -1)
    return grid_sample(images, (grid + _CENTRE) / 14 - 1, align_corners=False).amax(0).clamp(0, 1)


def written(
    strokes: Sequence[Stroke], angle: float, size: float = SIZE, pen: float = STROKE_WIDTH
) -> Tensor:
    """Pen strokes whose longer side is ``size`` pixels, turned, in the middle of a sheet."""
    lines = [np.asarray(stroke, float) @ (1, 1j) for stroke in strokes if len(stroke)]
    points, side = np.concatenate(lines), round(1.6 * size)
    middle = complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max())
    turn = (size - pen) / (max(np.ptp(points.real), np.ptp(points.imag)) or 1)
    turn *= np.exp(-1j * np.radians(angle))
    lines = [(line - middle / 2) * turn + side * (1 + 1j) / 2 for line in lines]
    return render_sheet([np.stack([z.real, z.imag], 1) for z in lines], side, side, pen=pen)


def _first(scene: Scene) -> str | None:
    return scene.wholes[0].name if scene.wholes else None


def one_digit(net: PoseNet, digits: Labelled, iterations: int = ITERATIONS) -> tuple[Share, float]:
    """At any angle: the share that is read, and the median error in their angles, in degrees."""
    random, hits, errors = np.random.default_rng(0), 0, []
    for image, label in zip(digits.images, map(str, digits.labels.tolist()), strict=True):
        angle = random.uniform(-180, 180)
        sheet = placed(image[None], pose_of(20, 20, angle)[None], 40)
        scene = net.parse(sheet, iterations=iterations)
        hits += _first(scene) == label
        if _first(scene) == label and label in HAVE_AN_ANGLE:
            errors.append(abs((scene.wholes[0].angle - angle + 180) % 360 - 180))
    return Share(hits, len(digits)), float(np.median(errors or [180]))


def pen_digits(net: PoseNet, digits: list[PenDigit], scales: tuple[float, float] = (1, 1)) -> Share:
    """At any angle. Every other digit keeps the pen's width, and the rest scale it too."""
    random, hits = np.random.default_rng(0), 0
    for n, digit in enumerate(digits):
        angle, scale = random.uniform(-180, 180), random.uniform(*scales)
        strokes = [np.array(stroke, float) for stroke in digit.strokes]
        sheet = written(strokes, angle, SIZE * scale, STROKE_WIDTH * scale ** (n % 2))
        hits += _first(net.parse(sheet)) == str(digit.label)
    return Share(hits, len(digits))


def _matched(wholes: Sequence[Whole], digits: Labelled, poses: Tensor) -> int:
    """How many of the digits have a whole of their name, where they lie."""
    left = list(wholes)
    for label, place in zip(digits.labels.tolist(), poses[:, :2].tolist(), strict=True):
        same = (w for w in left if w.name == str(label) and math.dist((w.x, w.y), place) < _NEAR)
        if whole := next(same, None):
            left.remove(whole)
    return len(wholes) - len(left)


def three_digits(
    net: PoseNet, digits: Labelled, iterations: int = ITERATIONS
) -> tuple[Share, Share]:
    """Each at its own angle: the digits that are found, and the sheets that have too many."""
    random, hits, extras = np.random.default_rng(0), 0, 0
    sheets = digits[: len(digits) // 3 * 3].parts(3)
    for three in sheets:
        places = np.zeros((3, 2))
        while min(math.dist(*pair) for pair in combinations(places, 2)) < 22:
            places = random.uniform(14, 66, (3, 2))
        poses = torch.stack([pose_of(x, y, random.uniform(-180, 180)) for x, y in places])
        wholes = net.parse(placed(three.images, poses, 80), iterations=iterations).wholes
        hits, extras = hits + _matched(wholes, three, poses), extras + (len(wholes) > 3)
    return Share(hits, 3 * len(sheets)), Share(extras, len(sheets))


def numbers(net: PoseNet, digits: Labelled, iterations: int = ITERATIONS) -> tuple[Share, Share]:
    """Four digits, 17 to 22 pixels apart, at any angle: the digits, and the numbers read whole."""
    random, hits, whole = np.random.default_rng(0), 0, 0
    sheets = digits[: len(digits) // 4 * 4].parts(4)
    for four in sheets:
        line, pitch = pose_of(52, 52, random.uniform(-180, 180)), random.uniform(17, 22)
        steps = [pose_of((n - 1.5) * pitch, random.uniform(-1.5, 1.5), 0) for n in range(4)]
        poses = compose(line, torch.stack(steps))
        scene = net.parse(placed(four.images, poses, 104), iterations=iterations)
        hits += _matched(scene.wholes, four, poses)
        whole += [n.text for n in scene.numbers] == ["".join(map(str, four.labels.tolist()))]
    return Share(hits, 4 * len(sheets)), Share(whole, len(sheets))


def presence(net: PoseNet, images: Tensor) -> Tensor:
    """Of the strongest whole on each image, or 0 where there is none."""
    scenes = map(net.parse, images)
    return torch.tensor([scene.wholes[0].presence if scene.wholes else 0.0 for scene in scenes])


def taught_symbols(
    net: PoseNet, characters: list[Character], examples: int, trials: int, keep_digits: bool = False
) -> Share:
    """Each trial teaches five characters upright, and asks for each, turned, by another writer."""
    random, hits = np.random.default_rng(0), 0
    for _ in range(trials):
        five = {f"s{n}": characters[n] for n in random.choice(len(characters), 5, replace=False)}
        asked, *shown = random.permutation(min(map(len, five.values())))[: examples + 1]
        symbols = {name: [written(five[name][n], 0, 24, 2.2) for n in shown] for name in five}
        taught = net.teach(symbols, keep_digits)
        for name, drawings in five.items():
            sheet = written(drawings[asked], random.uniform(-180, 180), 24, 2.2)
            hits += _first(taught.parse(sheet)) == name
    return Share(hits, 5 * trials)
