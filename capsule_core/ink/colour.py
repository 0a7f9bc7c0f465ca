"""From colour and transparency to one grey channel in which the ink still shows."""

import numpy as np
from PIL import Image, ImageStat

from capsule_core.ink.levels import bounds


def plain_grey(picture: Image.Image) -> Image.Image:
    """Brightness, with whatever is transparent as unlike the rest as it can be."""
    if picture.mode != "RGBA":
        return picture.convert("L")
    grey, alpha = picture.convert("L"), picture.getchannel("A")
    is_light = ImageStat.Stat(grey, alpha).mean[0] > 127
    return Image.composite(grey, Image.new("L", grey.size, 0 if is_light else 255), alpha)


def ink_grey(picture: Image.Image) -> Image.Image:
    """The view of a picture in which the ink stands out most."""
    if picture.mode == "RGBA":
        alpha = picture.getchannel("A")
        paper = _paper_colour(picture)
        if paper is None:
            return alpha
        picture = Image.composite(
            picture.convert("RGB"), Image.new("RGB", alpha.size, paper), alpha
        )
    brightness = picture.convert("L")
    # Yellow on white and red on green hardly differ in brightness. Otherwise brightness is the
    # better choice: cameras and JPEG keep it sharp, and blur the colours.
    channel = max(picture.split(), key=_contrast)
    return channel if _contrast(channel) > 2 * _contrast(brightness) else brightness


def _paper_colour(picture: Image.Image) -> tuple[int, ...] | None:
    """The colour to put behind a picture, or None if only its ink is opaque."""
    pixels = np.asarray(picture)
    solid = pixels[..., 3] > 0.9 * pixels[..., 3].max()
    if not solid.any():
        return None
    colours = pixels[solid][:, :3]
    if solid[bounds(solid)].mean() < 0.75:
        # A canvas's eraser often paints in white, and a cut-out keeps a fringe of paper.
        has_white = (colours.min(axis=1) > 230).mean() > 0.05
        return (255, 255, 255) if has_white and (colours.min(axis=1) < 100).mean() > 0.1 else None
    is_one_colour = np.ptp(colours, axis=0).max() < 32
    if is_one_colour and pixels[..., 3].min() < pixels[..., 3].max():
        return None  # an upright 1 fills its box too
    return tuple(np.median(colours, axis=0).astype(int).tolist())


def _contrast(grey: Image.Image) -> int:
    """The largest step between near pixels, which uneven light adds little to."""
    levels = np.asarray(grey, np.int16)
    steps = (levels[3:] - levels[:-3], levels[:, 3:] - levels[:, :-3])
    return max(int(abs(step).max(initial=0)) for step in steps)
