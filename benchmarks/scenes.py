"""MNIST digits put where people write digits: in a form's cell, on ruled paper, beside another."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

Random = np.random.Generator


def in_a_cell(digit: Image.Image, random: Random) -> Image.Image:
    """One to four sides of a border, whole or in part, which may touch the digit."""
    cell = Image.new("L", (240, 240))
    mark = _scaled(digit, int(random.integers(110, 175)))
    corner = (240 - np.array(mark.size)) // 2 + random.integers(-15, 16, 2)
    cell.paste(mark, tuple(corner.tolist()))
    border = Image.new("L", cell.size)
    left, top, right, bottom = abs(np.array([0, 0, 239, 239]) - random.integers(0, 30, 4)).tolist()
    first, last = (0, 239) if random.random() < 0.4 else (max(left, top), min(right, bottom))
    x, y = (min(first, left), max(last, right)), (min(first, top), max(last, bottom))
    sides = [
        (x[0], top, x[1], top),
        (right, y[0], right, y[1]),
        (x[0], bottom, x[1], bottom),
        (left, y[0], left, y[1]),
    ]
    width, depth = int(random.integers(4, 20)), int(random.integers(150, 256))
    for side in np.roll(sides, random.integers(4), axis=0)[: random.choice([1, 2, 2, 2, 3, 4])]:
        ImageDraw.Draw(border).line(side.tolist(), depth, width)
    border = border.rotate(random.normal(0, 1.5), Image.Resampling.BILINEAR)
    ink = np.maximum(np.asarray(cell) * random.uniform(0.6, 1), np.asarray(border))
    size = int(random.choice([28, 28, 40, 64, 120, 240]))
    page = Image.fromarray(255 - ink.astype(np.uint8)).resize((size, size))
    return _photographed(page, random) if random.random() < 0.5 else page


def on_ruled_paper(digit: Image.Image, random: Random) -> Image.Image:
    """A sheet that lies on a table, which shows on some of its sides."""
    sheet = Image.new("RGB", (600, 800), (235, 232, 220))
    spacing, rule = int(random.integers(35, 70)), int(random.integers(120, 200))
    for y in range(spacing, 800, spacing):
        ImageDraw.Draw(sheet).line((0, y, 600, y), (rule, rule + 10, 220), random.choice([1, 2]))
    if random.random() < 0.3:
        ImageDraw.Draw(sheet).line((70, 0, 70, 800), (220, 120, 120), 2)
    mark = _scaled(digit, int(spacing * random.uniform(0.8, 3)))
    mark = mark.filter(ImageFilter.MinFilter(mark.height // 22 | 1)) if mark.height > 66 else mark
    pens = [(40, 40, 120), (25, 25, 25), (110, 110, 110)]
    sheet.paste(pens[random.integers(3)], tuple(random.integers(150, (380, 500)).tolist()), mark)
    left, top, right, bottom = (random.integers(40, 200, 4) * (random.random(4) < 0.5)).tolist()
    colour = [(75, 50, 25), (30, 30, 30), (150, 110, 70)][random.integers(3)]
    table = Image.new("RGB", (left + 600 + right, top + 800 + bottom), colour)
    table.paste(sheet, (left, top))
    if random.random() < 0.5:
        table = table.rotate(random.normal(0, 4), Image.Resampling.BILINEAR, fillcolor=colour)
    return _photographed(table, random)


def in_a_row(digits: list[Image.Image], random: Random) -> Image.Image:
    """Side by side, from almost touching to two digits apart."""
    marks = [_scaled(digit, int(random.integers(95, 125))) for digit in digits]
    gap, margin = int(random.choice([12, 25, 50, 120, 240])), int(random.integers(8, 70))
    width = sum(mark.width + gap for mark in marks) - gap
    page, x = Image.new("L", (width + 2 * margin, 135 + 2 * margin), 255), margin
    for mark in marks:
        page.paste(0, (x, margin + int(random.integers(10))), mark)
        x += mark.width + gap
    page = page.reduce(int(random.choice([1, 2, 6])))
    return _photographed(page, random) if random.random() < 0.5 else page


def _scaled(digit: Image.Image, side: int) -> Image.Image:
    large = digit.resize((28 * side // 20,) * 2, Image.Resampling.BICUBIC)
    sharp = large.point(lambda level: min(max(3 * (level - 85), 0), 255))
    return sharp.crop(sharp.getbbox())


def _photographed(page: Image.Image, random: Random) -> Image.Image:
    """Dimmer, unevenly lit, and grainy or denoised."""
    levels = np.atleast_3d(np.asarray(page, np.float32))
    light = np.linspace(random.uniform(0.65, 0.95), random.uniform(0.65, 0.95), page.width)[:, None]
    grain = random.normal(0, random.choice([0, 1.5, 3]), (page.height, page.width, 1))
    return Image.fromarray((20 + levels * light + grain).clip(0, 255).astype(np.uint8).squeeze())
