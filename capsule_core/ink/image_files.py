"""From a file that may hold anything to upright 8-bit pixels, or to the reason why not."""

import io
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps
from PIL.BmpImagePlugin import BmpImageFile
from PIL.GifImagePlugin import GifImageFile
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile
from pillow_heif import HeifImageFile

from capsule_core.errors import InputError, file_too_large

MAX_PIXELS = 65_000_000  # a "64-megapixel" camera makes 64.4 million
# A JPEG is decoded straight to a small size. WebP's decoder holds several copies of every pixel.
_FORMAT_PIXELS = {"JPEG": 210_000_000, "WEBP": 25_000_000}
MAX_BYTES = 200_000_000  # holds MAX_PIXELS of uncompressed RGB
WORKING_SIDE = 1024  # a larger picture is averaged down to at most this

PictureFile = str | os.PathLike[str] | IO[bytes]

# Not Image.open: it reports a file cut off in its header as no picture at all, and some of the
# other decoders that it tries run outside programs.
_SIGNATURES: dict[type[ImageFile], bytes] = {
    PngImageFile: rb"\x89PNG",
    JpegImageFile: rb"\xff\xd8\xff",
    WebPImageFile: rb"RIFF....WEBP",
    GifImageFile: rb"GIF8[79]a",
    BmpImageFile: rb"BM.{13}\x00",
    TiffImageFile: rb"II[*+]\x00|MM\x00[*+]",
    HeifImageFile: rb"....ftyp(hei[cmsx]|hev[cmsx]|mif1|msf1)",
}


def decode(file: PictureFile) -> Image.Image:
    """The first frame, upright, in mode L, RGB or RGBA, and at most WORKING_SIDE pixels long."""
    return decode_with_side(file)[0]


def decode_with_side(file: PictureFile) -> tuple[Image.Image, int]:
    """The same, and the length of the longer side before the picture was made smaller."""
    if not isinstance(file, str | os.PathLike):
        return _decode(file if file.seekable() else io.BytesIO(file.read(MAX_BYTES + 1)))
    with _open(Path(file)) as stream:
        return _decode(stream)


def _open(path: Path) -> IO[bytes]:
    try:
        # Asked first, because opening a named pipe waits for a writer.
        if stat.S_ISREG(path.stat().st_mode):
            return path.open("rb")
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise InputError("no_file", "There is no such file.", name=path.name) from error
    except OSError as error:
        raise unreadable(path, error) from error
    raise InputError("not_a_file", "This is a folder or a device, not a file.", name=path.name)


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError("unreadable_file", f"It cannot be opened: {error.strerror}.", name=path.name)


def _decode(stream: IO[bytes]) -> tuple[Image.Image, int]:
    decoder = _decoder(stream)
    kind = str(decoder.format)
    most = _FORMAT_PIXELS.get(kind, MAX_PIXELS)
    try:
        picture = decoder(stream)
        most = MAX_PIXELS if picture.info.get("progressive") else most  # decoded at full size
        if picture.width * picture.height > most:
            raise Image.DecompressionBombError
        factor, side = _reduction(picture), max(picture.size)
        if kind == "JPEG":  # it can be decoded at a half, a quarter or an eighth of its size
            picture.draft(None, (-(-picture.width // factor), -(-picture.height // factor)))
        picture.load()
        small = _eight_bit(picture).reduce(_reduction(picture))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        message = f"The picture has more than {most // 10**6} megapixels."
        raise InputError("too_many_pixels", message, megapixels=most // 10**6) from error
    except Exception as error:  # decoders report damage with almost every kind of exception
        message = f"The {kind} picture is truncated or damaged."
        raise InputError("damaged_picture", message, format=kind) from error
    small.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BILINEAR)
    small.info, tag = {}, ExifTags.Base.Orientation  # previews must not carry the camera's metadata
    with suppress(Exception):  # damaged metadata is no reason to refuse whole pixels
        # Asked after loading: TIFF and HEIC turn themselves as they load, and then drop the tag.
        small.getexif()[tag] = picture.getexif()[tag]
        ImageOps.exif_transpose(small, in_place=True)
    return small, side


def _decoder(stream: IO[bytes]) -> type[ImageFile]:
    length = stream.seek(0, os.SEEK_END)
    if not length:
        raise InputError("empty_file", "The file is empty.")
    if length > MAX_BYTES:
        raise file_too_large(MAX_BYTES)
    stream.seek(0)
    start = stream.read(16)
    stream.seek(0)
    for decoder, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return decoder
    message = "The file is not a PNG, JPEG, WebP, GIF, BMP, TIFF or HEIC picture."
    raise InputError("not_a_picture", message)


def _reduction(picture: Image.Image) -> int:
    """A whole factor, which is fast, that stops near WORKING_SIDE or above it."""
    return max(1, int(max(picture.size) / (0.93 * WORKING_SIDE)))


def _eight_bit(picture: Image.Image) -> Image.Image:
    if picture.mode == "F" or picture.mode.startswith("I"):
        return _scaled_to_bytes(picture)
    if picture.mode == "LAB":
        return picture.getchannel("L")
    grey = picture.mode in ("1", "L")
    mode = "RGBA" if picture.has_transparency_data else "L" if grey else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def _scaled_to_bytes(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns nearly all of a 16-bit picture white."""
    levels = np.array(picture, dtype=np.float32)
    hidden = levels == picture.info["transparency"] if "transparency" in picture.info else None
    np.nan_to_num(levels, copy=False, posinf=0, neginf=0)
    levels -= min(levels.min(), 0)
    # Scanners put 10, 12 or 14 bits in a 16-bit file, and floats run to 1 or to 255.
    top = float(levels.max())
    levels *= 255 / next((2**n - 1 for n in (1, 8, 10, 12, 14, 16) if top < 2**n - 0.5), top)
    grey = Image.fromarray(levels.round(out=levels).clip(0, 255, out=levels).astype(np.uint8))
    if hidden is None:
        return grey
    return Image.merge("RGBA", (grey, grey, grey, Image.fromarray(~hidden).convert("L")))
