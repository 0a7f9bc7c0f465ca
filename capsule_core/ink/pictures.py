"""A picture file to the image that the network sees, step by step."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps

from capsule_core.errors import InputError
from capsule_core.files import is_litter
from capsule_core.ink.border import erase_border
from capsule_core.ink.colour import ink_grey, plain_grey
from capsule_core.ink.framing import SIZE, centred, is_framed
from capsule_core.ink.image_files import PictureFile, decode, unreadable
from capsule_core.ink.levels import Levels, resized, to_picture
from capsule_core.ink.lines import erase_lines
from capsule_core.ink.marks import isolate_digit
from capsule_core.ink.paper import ink_is_light, lift_ink
from capsule_core.ink.sheet import cut_out_sheet
from capsule_core.ink.weight import even_strokes

SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif"}
)
PREVIEW_SIDE = 160


@dataclass(frozen=True)
class Step:
    """What the picture looks like after one step."""

    name: str  # as `_stages` yields it
    preview: Image.Image
    warnings: tuple[str, ...] = ()  # codes: "several_marks"

    @property
    def image(self) -> torch.Tensor:
        return torch.from_numpy(np.array(self.preview))[None] / 255


def read_picture(path: PictureFile, *, size: int = SIZE, ink: bool = True) -> torch.Tensor:
    """Read a path or a binary file as a (1, size, size) image in [0, 1], white on black.

    With ``ink=False`` the picture is not taken for handwriting: it is only made grey and fitted.
    """
    *_, final = _stages(path, size, ink)
    return final.image


def picture_steps(file: PictureFile, *, size: int = SIZE, ink: bool = True) -> tuple[Step, ...]:
    """The steps that this picture needs. The last preview is ``read_picture``'s image exactly."""
    *earlier, last = _stages(file, size, ink)
    for step in earlier:
        step.preview.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    return (*earlier, last)


def _stages(file: PictureFile, size: int, ink: bool) -> Iterator[Step]:
    if not isinstance(size, int) or size < 1:
        raise InputError("bad_size", "The size of an image must be a positive integer.")
    original = decode(file)
    yield Step("original", original)
    grey = ink_grey(original) if ink else plain_grey(original)
    yield Step("grey", grey)
    if ink:
        yield from _cleaning_stages(np.asarray(grey, np.float32) / np.float32(255), size)
    else:
        yield Step("final", ImageOps.fit(grey, (size, size)))


def _cleaning_stages(grey: Levels, size: int) -> Iterator[Step]:
    for ready in (grey, 1 - grey):
        # White on pure black, in the box and centred: cleaning could only blur it.
        is_clean = ready.max() >= 0.9 and (ready == 0).mean() >= 0.5
        if ready.shape == (size, size) and is_clean and is_framed(ready):
            yield Step("final", to_picture(ready))
            return
    if (sheet := cut_out_sheet(grey)) is not None:
        grey = sheet
        yield Step("sheet", to_picture(grey))
    ink = lift_ink(1 - grey if ink_is_light(grey) else grey)
    yield Step("ink", to_picture(ink / (ink.max() or 1)))
    if (bare := erase_border(erase_lines(ink))) is not ink:
        yield Step("lines", to_picture(bare / (bare.max() or 1)))
    digit, marks = isolate_digit(bare)
    yield Step("digit", to_picture(digit), ("several_marks",) if marks > 1 else ())
    digit = even_strokes(digit)
    yield Step("stroke", to_picture(digit))
    framed = np.asarray(centred(digit))
    yield Step("final", to_picture(resized(framed, (size, size), Image.Resampling.BOX)))


def find_pictures(folder: str | os.PathLike[str]) -> list[Path]:
    """The picture files under a folder, by their suffixes, sorted. Links to folders are skipped."""
    try:  # a sub-folder that cannot be listed is skipped, and does not cost the others
        os.scandir(folder).close()
    except OSError as error:
        raise unreadable(Path(folder), error) from error
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_litter(name)]
        paths = (Path(parent, name) for name in names if not is_litter(name))
        found += (path for path in paths if path.suffix.lower() in SUFFIXES)
    return sorted(found)
