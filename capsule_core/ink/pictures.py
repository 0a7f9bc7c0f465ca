"""A picture file to the image that the network sees, step by step."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps

from capsule_core.errors import InputError
from capsule_core.ink.decoding import MAX_BYTES, MAX_PIXELS, PictureFile, decode
from capsule_core.ink.framing import BOX, SCALE, SIZE, centred

__all__ = [
    "MAX_BYTES",
    "MAX_PIXELS",
    "STEP_NAMES",
    "SUFFIXES",
    "Step",
    "find_pictures",
    "picture_steps",
    "read_picture",
]

STEP_NAMES = ("original", "grey", "sheet", "ink", "lines", "digit", "stroke", "final")
SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif"}
)
PREVIEW_SIDE = 160


@dataclass(frozen=True)
class Step:
    name: str  # one of STEP_NAMES
    preview: Image.Image


def read_picture(path: PictureFile, *, size: int = SIZE, ink: bool = True) -> torch.Tensor:
    final = picture_steps(path, size=size, ink=ink)[-1].preview
    return torch.from_numpy(np.array(final))[None] / 255


def picture_steps(file: PictureFile, *, size: int = SIZE, ink: bool = True) -> tuple[Step, ...]:
    *earlier, (_, final) = _stages(file, size, ink)
    for _, picture in earlier:
        picture.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    return (*(Step(*stage) for stage in earlier), Step("final", final))


def _stages(file: PictureFile, size: int, ink: bool) -> Iterator[tuple[str, Image.Image]]:
    original = decode(file)
    yield "original", original
    grey = Image.alpha_composite(
        Image.new("RGBA", original.size, "white"), original.convert("RGBA")
    ).convert("L")
    yield "grey", grey
    if not ink:
        yield "final", ImageOps.fit(grey, (size, size))
        return
    marks = ImageOps.autocontrast(grey)
    if np.median(marks) > 127:
        marks = ImageOps.invert(marks)
    marks = marks.point(lambda level: 255 * (level > 127))
    if marks.getbbox() is None:
        raise InputError("no_ink", "There is no ink: the picture is blank.")
    yield "ink", marks
    boxed = ImageOps.contain(marks.crop(marks.getbbox()), (BOX * SCALE, BOX * SCALE))
    yield (
        "final",
        centred(np.asarray(boxed, np.float32))
        .resize((size, size), Image.Resampling.BOX)
        .convert("L"),
    )


def find_pictures(folder: str | os.PathLike[str]) -> list[Path]:
    return sorted(p for p in Path(folder).rglob("[!.]*") if p.suffix.lower() in SUFFIXES)
