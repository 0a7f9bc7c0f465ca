"""Digits and symbols as smooth strokes, and sheets of them."""

import zipfile

import numpy as np
from scipy.interpolate import make_interp_spline

from capsule_core import render_sheet

# Points of each stroke, on a thing that is 100 tall and has its middle at 0 0. y is down.
SHAPES = {
    "0": "0 -50 -26 -25 -28 22 -2 50 26 22 27 -25 0 -50",
    "1": "6 -50 -6 50",
    "2": "-28 -28 0 -50 26 -26 0 16 -32 48, -32 48 34 46",
    "3": "-26 -40 4 -50 24 -26 -6 -4, -6 -4 28 18 6 49 -30 40",
    "4": "-14 -50 -32 12, -32 12 34 10, 18 -46 12 50",
    "5": "30 -50 -18 -48, -18 -48 -24 -6, -24 -6 10 -10 28 20 2 50 -30 40",
    "6": "16 -50 -16 -16 -26 26 0 50 26 26 6 4 -24 20",
    "7": "-32 -48 32 -48, 32 -48 -8 50",
    "8": "0 -50 -23 -29 0 -2 24 26 0 50 -24 26 0 -2 23 -29 0 -50",
    "9": "24 -40 0 -50 -26 -26 -4 -4 24 -30, 25 -44 20 6 12 50",
    "heart": "0 -22 -16 -48 -44 -44 -48 -8 0 50, 0 50 48 -8 44 -44 16 -48 0 -22",
    "other heart": "0 -18 -20 -48 -48 -40 -46 0 2 50, 2 50 48 -14 40 -50 12 -46 0 -18",
    "star": "0 -50 30 45, 30 45 -48 -14, -48 -14 48 -14, 48 -14 -30 45, -30 45 0 -50",
}


def strokes(name, x, y, angle=0, size=24):
    turn = size / 100 * np.exp(-1j * np.radians(angle))
    for stroke in SHAPES[name].split(","):
        points = np.array(stroke.split(), float).reshape(-1, 2)
        curve = make_interp_spline(np.linspace(0, 1, len(points)), points, min(3, len(points) - 1))
        path = curve(np.linspace(0, 1, 40)) @ (1, 1j) * turn + complex(x, y)
        yield np.stack([path.real, path.imag], 1)


def sheet(*things, height=64, width=128, pen=2.2):
    """Each thing is (name, x, y), and then perhaps its angle and its size."""
    return render_sheet([s for thing in things for s in strokes(*thing)], height, width, pen=pen)


def number(text, angle=0, size=24, middle=(64, 64)):
    """The things that make a number, along a line through the middle."""
    step = 0.95 * size * np.exp(-1j * np.radians(angle))
    places = complex(*middle) + step * (np.arange(len(text)) - (len(text) - 1) / 2)
    return [(digit, z.real, z.imag, angle, size) for digit, z in zip(text, places, strict=True)]


def off_by(angle, wanted):
    return abs((angle - wanted + 180) % 360 - 180)


def write_omniglot(path):
    with zipfile.ZipFile(path, "w") as archive:
        for alphabet, name, writer in np.ndindex(2, 5, 4):
            lines = ["START"]
            for stroke in strokes(("heart", "star", "2", "4", "5")[name], 0, 0, 3 * writer, 60):
                lines += [*(f"{x},{-y},0" for x, y in stroke), "BREAK"]
            archive.writestr(f"strokes/a{alphabet}/c{name}/{writer}.txt", "\n".join(lines))
