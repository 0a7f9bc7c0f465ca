"""Pictures of a known digit, spoilt in known ways."""

import io

import numpy as np
import pillow_heif
from PIL import Image, ImageDraw

from capsule_core import read_picture, render_strokes

# In a unit square. None is symmetric, so a turned or mirrored reading cannot pass.
TWO = [[(0.2, 0.2), (0.45, 0), (0.75, 0.15), (0.7, 0.45), (0.15, 1), (0.85, 0.95)]]
FIVE = [[(0.3, 0.1), (0.2, 0.45), (0.7, 0.5), (0.75, 0.85), (0.2, 1)], [(0.45, 0), (0.9, 0)]]
SIX = [[(0.7, 0), (0.25, 0.45), (0.25, 0.9), (0.6, 1), (0.8, 0.7), (0.55, 0.5), (0.25, 0.65)]]
SEVEN = [[(0.1, 0), (0.9, 0), (0.45, 1)]]
ONE = [[(0.5, 0), (0.5, 1)]]


def coverage(strokes=TWO, page=(240, 200), corner=(60, 40), height=120, pen=6):
    """How much of each pixel the ink covers, from 0 to 1."""
    sheet = Image.new("L", (2 * page[0], 2 * page[1]))
    for stroke in strokes:
        points = 2 * (np.array(stroke) * height + corner)
        ImageDraw.Draw(sheet).line(points.ravel().tolist(), 255, round(2 * pen), "curve")
    return np.asarray(sheet.reduce(2)) / 255


def picture(levels):
    return Image.fromarray((np.clip(levels, 0, 1) * 255).round().astype(np.uint8))


def clean(**layout):
    return picture(1 - coverage(**layout))


def photo(levels):
    """Dimmer, unevenly lit and grainy."""
    light = np.linspace(0.9, 0.7, levels.shape[1])
    return picture(levels * light + np.random.default_rng(0).normal(0, 0.01, levels.shape))


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    file.seek(0)
    return file


def likeness(file, strokes=TWO):
    """The cosine between what is read and the strokes themselves. Other digits score under 0.8."""
    found = read_picture(encoded(file) if isinstance(file, Image.Image) else file).flatten()
    expected = render_strokes(strokes).flatten()
    return float(found @ expected / found.norm() / expected.norm())
