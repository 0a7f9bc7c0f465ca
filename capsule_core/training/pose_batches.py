"""What the network of poses trains on: upright digits of many sizes, some with neighbours."""

import math
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import torch
from scipy import ndimage
from torch import Generator, Tensor
from torch.nn.functional import grid_sample, interpolate

from capsule_core.data.labelled import Labelled
from capsule_core.data.pen import PenDigit
from capsule_core.ink.strokes import render_sheet
from capsule_core.model.poses.geometry import SIZE

CANVAS = 72  # pixels
SCALES = (0.62, 2.3)
PEN_WIDTHS = (0.55, 3.6)  # pixels at scale 1. A large digit from the same pen has thinner strokes
FINER = 2  # pen digits have this many times MNIST's resolution, so that large ones can be crisp
SHEAR, STRETCH, WOBBLE = 0.12, 0.1, 0.5  # standard deviations; the last is in pixels
IN_COMPANY, NEIGHBOUR = 0.55, 0.75  # the chance that a digit may have neighbours, then of each
FAR_NEIGHBOUR = 0.4  # the chance of each of two more, in any direction
TANGLES = 0.06  # the share of digits that have two others written over them, and are then no digit
NO_DIGIT = 10  # the label of such a tangle
_CENTRE = 14.5  # of an MNIST digit


@dataclass(frozen=True)
class Batch:
    images: Tensor  # (B, 1, CANVAS, CANVAS)
    places: Tensor  # (B, P, 2)  on the ink of the digit in the middle
    poses: Tensor  # (B, 4)  of that digit
    labels: Tensor  # (B,)


def in_many_pens(digits: list[PenDigit]) -> Labelled:
    """Framed as MNIST's digits are, but FINER, and with seven widths of pen taking turns."""
    widths, side = FINER * np.geomspace(*PEN_WIDTHS, 7), FINER * 28
    images = []
    for digit, pen in zip(digits, cycle(widths)):
        strokes = [np.array(stroke, float) for stroke in digit.strokes if stroke]
        points = np.concatenate(strokes)
        zoom = (FINER * SIZE - pen) / max(np.ptp(points, axis=0).max(), 1)
        middle = (points.min(0) + points.max(0)) / 2
        image = render_sheet([(s - middle) * zoom + side / 2 for s in strokes], side, side, pen=pen)
        off_centre = FINER * _CENTRE - 0.5 - np.array(ndimage.center_of_mass(image[0].numpy()))
        images.append(ndimage.shift(image[0].numpy(), off_centre.round(), order=0))
    pixels = (torch.from_numpy(np.stack(images))[:, None] * 255).round().byte()
    return Labelled(pixels, torch.tensor([digit.label for digit in digits]))


def with_pen_digits(digits: Labelled, pen: Labelled) -> Labelled:
    enlarged = interpolate(digits.pixels, scale_factor=FINER, mode="bicubic", antialias=True)
    return Labelled.joined([Labelled(enlarged, digits.labels), pen])


def make_batch(digits: Labelled, parts: int, random: Generator) -> Batch:
    """Each digit in the middle of a canvas. Its neighbours are others of the same digits."""

    def uniform(low: float, high: float) -> Tensor:
        return low + (high - low) * torch.rand(len(digits), generator=random)

    images = digits.images
    scales = uniform(*torch.tensor(SCALES).log().tolist()).exp()
    centres = CANVAS / 2 + torch.stack([uniform(-0.5, 0.5), uniform(-0.5, 0.5)], -1)
    canvases = _drawn(images, centres, scales, random)

    def add(others: Tensor, has: Tensor, offsets: Tensor, sizes: Tensor) -> None:
        if has.any():
            there = centres + offsets * scales[:, None]
            drawn = _drawn(images[others[has]], there[has], (scales * sizes)[has], random)
            canvases[has] = torch.maximum(canvases[has], drawn)

    def polar(distance: Tensor, radians: Tensor) -> Tensor:
        return torch.view_as_real(torch.polar(distance, radians))

    def shuffled() -> Tensor:
        return torch.randperm(len(digits), generator=random)

    tangled = uniform(0, 1) < TANGLES
    for _ in range(2):
        add(shuffled(), tangled, torch.stack([uniform(-6, 6), uniform(-6, 6)], -1), uniform(1, 1))
    places = _on_ink(canvases, parts, random)

    # Most close neighbours stand beside the digit, as in a number, and many touch it.
    across = (torch.arange(images.shape[-1]) + 0.5) * 28 / images.shape[-1] - _CENTRE
    columns = (images.amax(2)[:, 0] > 0.3) * across
    in_company = uniform(0, 1) < IN_COMPANY
    for side in (-1, 1):
        others = shuffled()
        touching = (side * columns).amax(1) + (-side * columns[others]).amax(1)
        gap = uniform(0, 1).square() * 10 - 0.5
        beside = torch.stack([side * (touching + gap), uniform(-3, 3)], -1)
        around = polar(uniform(18, 28), side * uniform(0.6, 2.5))
        offsets = torch.where(uniform(0, 1)[:, None] < 0.8, beside, around)
        add(others, in_company & (uniform(0, 1) < NEIGHBOUR), offsets, uniform(0.85, 1.15))
    # Without ink further off, the gauge would take any such ink for part of a large digit.
    for _ in range(2):
        offsets = polar(uniform(22, 40), uniform(-math.pi, math.pi))
        add(shuffled(), uniform(0, 1) < FAR_NEIGHBOUR, offsets, uniform(0.8, 1.25))
    poses = torch.cat([centres, scales[:, None], torch.zeros(len(digits), 1)], -1)
    return Batch(canvases, places, poses, torch.where(tangled, NO_DIGIT, digits.labels))


def _drawn(images: Tensor, centres: Tensor, scales: Tensor, random: Generator) -> Tensor:
    """Sheared, stretched, wobbled, and made thinner or thicker, but never turned."""
    count = len(images)
    shear, stretch = torch.randn(2, count, 1, 1, generator=random).clamp(-2, 2)
    # Where each of 9×9 knots of the canvas lies in the digit. Pixels between them are interpolated.
    knots = torch.linspace(0.5, CANVAS - 0.5, 9)
    x = (knots - centres[:, 0, None, None]) / scales[:, None, None]
    y = (knots[:, None] - centres[:, 1, None, None]) / scales[:, None, None]
    x = (x + SHEAR * shear * y) * torch.exp(STRETCH * stretch)
    grid = torch.stack([x, y.expand_as(x)], 1)
    wobble = WOBBLE / scales[:, None, None, None].clamp(min=0.8).sqrt()
    grid = (grid + wobble * torch.randn(grid.shape, generator=random) + _CENTRE) / 14 - 1
    grid = interpolate(grid, size=CANVAS, mode="bilinear", align_corners=True)
    drawn = grid_sample(images, grid.permute(0, 2, 3, 1), align_corners=False)
    # A higher floor thins the strokes, and a higher gain thickens them and sharpens their edges.
    floor, gain = torch.rand(2, count, 1, 1, 1, generator=random)
    floor = 0.6 * floor.square() * images.amax((1, 2, 3), keepdim=True)
    return drawn.sub_(floor).mul_((1 + gain.square()) / (1 - floor)).clamp_(0, 1)


def _on_ink(canvases: Tensor, count: int, random: Generator) -> Tensor:
    """Places at random, but evenly spread over the ink from top to bottom."""
    total = canvases.flatten(1).square().cumsum(1)
    shares = (torch.arange(count) + torch.rand(len(total), count, generator=random)) / count
    pixels = torch.searchsorted(total, shares * total[:, -1:])
    corners = torch.stack([pixels % CANVAS, pixels // CANVAS], -1)
    return corners + torch.rand(corners.shape, generator=random)
