"""Messages as JSON with arrays beside it. web/backends/wire.js is the other side."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pydantic_core

if TYPE_CHECKING:  # the server reads frames while PyTorch is still loading
    from torch import Tensor


class Binary:
    """A tensor or a file that travels as bytes. Any other tensor travels as lists of numbers."""

    def __init__(self, content: Tensor | bytes, is_images: bool = False) -> None:
        self.is_images = is_images
        if isinstance(content, bytes):
            self.type, self.shape, self.bytes = "uint8", [len(content)], content
        else:
            array = content.detach().cpu().numpy()
            self.type, self.shape, self.bytes = array.dtype.name, [*array.shape], array.tobytes()


def pictures(images: Tensor) -> Binary:
    """(…, channels, H, W) in [0, 1]. Each arrives as an Image of web/maths/image.js."""
    return Binary(_levels(images), is_images=True)


def as_source(image: Tensor) -> str:
    """An image as a view holds it: its bytes, row by row, in base 64."""
    return base64.b64encode(_levels(image).numpy().tobytes()).decode()


def _levels(images: Tensor) -> Tensor:
    return (images.clamp(0, 1) * 255).round().byte()


def pack(message: object) -> tuple[bytes, list[bytes]]:
    """The JSON, in which each ``Binary`` has become the number of its buffer, and the buffers."""
    buffers: list[bytes] = []

    def encode(value: Binary | Tensor) -> object:
        if isinstance(value, Binary):
            buffers.append(value.bytes)
            array = {"type": value.type, "shape": value.shape, "isImages": value.is_images}
            return {"$buffer": len(buffers) - 1, **array}
        return (value.double().round(decimals=6) if value.is_floating_point() else value).tolist()

    return pydantic_core.to_json(message, fallback=encode, inf_nan_mode="null"), buffers


def to_frame(message: object) -> bytes:
    """The JSON and then each buffer, each after its length as four bytes, lowest first."""
    text, buffers = pack(message)
    return b"".join(map(framed, (text, *buffers)))


def framed(part: bytes) -> bytes:
    return len(part).to_bytes(4, "little") + part


def parts_of(frame: bytes, most: int) -> Sequence[bytes]:
    """The first few parts of a frame."""
    parts: list[bytes] = []
    at = 0
    while at < len(frame) and len(parts) < most:
        end = at + 4 + int.from_bytes(frame[at : at + 4], "little")
        parts.append(frame[at + 4 : end])
        at = end
    return parts
