"""The sweep of a capsule's dimensions, as picture files. Images come as (D, steps, H, W)."""

import io
import math

from PIL import Image, ImageDraw, ImageFont
from torch import Tensor

_CELL, _LABEL = 84, 30  # pixels
_FRAME_MILLISECONDS = 120


def _tile(image: Tensor) -> Image.Image:
    grey = Image.fromarray((image * 255).round().byte().numpy())
    return grey.resize((_CELL, _CELL), Image.Resampling.NEAREST)


def _write(page: Image.Image, x: float, y: float, text: str) -> None:
    ImageDraw.Draw(page).text((x, y), text, fill=190, anchor="mm", font=ImageFont.load_default(15))


def sheet(images: Tensor, offsets: Tensor) -> bytes:
    """A PNG with a row for each dimension. The numbers at a row's ends are its offsets there."""
    dimensions, steps = offsets.shape
    left = _LABEL + 60
    page = Image.new("L", (left + steps * _CELL + 60, dimensions * _CELL))
    for d, row in enumerate(images):
        middle = (d + 0.5) * _CELL
        _write(page, _LABEL / 2, middle, str(d))
        _write(page, left - 30, middle, f"{offsets[d, 0]:+.2f}")
        _write(page, page.width - 30, middle, f"{offsets[d, -1]:+.2f}")
        for step, image in enumerate(row):
            page.paste(_tile(image), (left + step * _CELL, d * _CELL))
    file = io.BytesIO()
    page.save(file, "PNG")
    return file.getvalue()


def animation(images: Tensor) -> bytes:
    """A GIF in which all the dimensions sweep there and back, side by side."""
    dimensions, steps = images.shape[:2]
    columns = math.ceil(math.sqrt(dimensions))
    frames = []
    for step in (*range(steps), *range(steps - 2, 0, -1)):
        frame = Image.new("L", (columns * _CELL, math.ceil(dimensions / columns) * _CELL))
        for d in range(dimensions):
            x, y = d % columns * _CELL, d // columns * _CELL
            frame.paste(_tile(images[d, step]), (x, y))
            _write(frame, x + 11, y + 10, str(d))
        frames.append(frame)
    file = io.BytesIO()
    frames[0].save(
        file, "GIF", save_all=True, append_images=frames[1:], duration=_FRAME_MILLISECONDS, loop=0
    )
    return file.getvalue()
