"""Fitting drawings and pictures to a network whose input has a black margin around the digit."""

import numpy as np
from torch import Tensor
from torch.nn import functional

from capsule_core.ink.image_files import PictureFile, decode
from capsule_core.ink.pictures import read_picture
from capsule_core.model.config import CapsNetConfig


def with_margin(images: Tensor, config: CapsNetConfig) -> Tensor:
    """Pad framed images to the network's size. Those that have it already stay as they are."""
    return functional.pad(images, [(config.image_size - images.shape[-1]) // 2] * 4)


def fitted(image: Tensor, size: int, margin: int) -> Tensor:
    """(1, size, size). An image of any other size is scaled to lie inside the margin."""
    if image.shape[-1] == size:
        return image
    if image.shape[-1] != (frame := size - 2 * margin):
        image = functional.interpolate(image[None], frame, mode="bilinear", antialias=True)[0]
    return functional.pad(image, [margin] * 4)


def picture_settings(file: PictureFile, config: CapsNetConfig) -> tuple[int, bool]:
    """The ``size`` and ``ink`` with which to read a picture. A binary file must be seekable."""
    if config.margin:
        levels = np.asarray(decode(file).convert("L"))
        # White on pure black at the network's own size is a finished input, such as a MultiMNIST
        # pair. Framing would shrink its two digits into the box for one.
        if levels.shape == (config.image_size,) * 2 and 0.5 < (levels == 0).mean() < 1:
            return config.image_size, False
    return config.frame_size, config.ink


def read_input(file: PictureFile, config: CapsNetConfig) -> Tensor:
    """A picture as this network takes it: (1, H, W)."""
    size, ink = picture_settings(file, config)
    return with_margin(read_picture(file, size=size, ink=ink), config)
