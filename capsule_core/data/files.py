"""What every reader of data shares."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import webencodings

from capsule_core.errors import InputError

Split = Literal["train", "t10k"]  # t10k is MNIST's name for the test split
Warn = Callable[[str], object]

# By their first bytes.
_OTHER_ARCHIVES = {
    b"\x1f\x9d": "a .Z file, packed by Unix compress. Unpack it first, with gzip -d or 7-Zip",
    b"PK\x03\x04": "a zip archive or an Excel workbook. Unpack it first, or save it as CSV",
    b"\xfd7zXZ": "an .xz file. Unpack it first, with xz -d or 7-Zip",
}
# Likewise, each with what reads it.
_OTHER_FORMATS = {
    rb"MATLAB 7\.3 MAT|\x89HDF": ("an HDF5 or MATLAB 7.3 file", "h5py.File"),
    rb"MATLAB \d\.\d MAT": ("a MATLAB file", "scipy.io.loadmat"),
    rb"(?i)(\s*%.*\n)*\s*@relation": ("an ARFF file", "scipy.io.arff.loadarff"),
    rb"[\x51-\x56]\x4c\x3d\x1e": ("a smallNORB matrix", "numpy.fromfile, past its header"),
    rb"\x93NUMPY": ("a single NumPy array", "numpy.load"),
    rb"(?s)\x80[\x02-\x05]|\(+[dl]p\d+\n|\(*cnumpy\.|PK\x03\x04.{26}[^/]*/data\.pkl": (
        "a pickle, which can run code and so is never opened here",
        "pickle.load or torch.load, only if you trust it",
    ),
}


def bad_data(path: Path, cause: str) -> InputError:
    return InputError("bad_data", f"{path} cannot be used: {cause}.", name=path.name)


def colour_note(path: Path) -> str:
    return f"The colour pictures in {path} are converted to grey."


def refuse_other_format(path: Path) -> None:
    """Name a format that we know and do not read, with the way to one that we do."""
    with path.open("rb") as file:
        start = file.read(2**16)
    with suppress(zlib.error):
        start = zlib.decompressobj(wbits=31).decompress(start, 2**16)  # if it is gzipped
    for magic, (kind, reader) in _OTHER_FORMATS.items():
        if re.match(magic, start):
            raise bad_data(
                path,
                f"it is {kind}. Read it in Python with {reader}, and save it with "
                'numpy.savez("data.npz", x=images, y=labels)',
            )


@contextmanager
def unpacked(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """A file's content, gzipped or not. Browsers unpack files and keep the .gz."""
    with path.open("rb") as file:
        start = file.peek(8)
        for magic, kind in _OTHER_ARCHIVES.items():
            if start.startswith(magic):
                raise bad_data(path, f"it is {kind}")
        try:
            yield gzip.GzipFile(fileobj=file) if start.startswith(b"\x1f\x8b") else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise bad_data(path, f"it is not a whole gzip file ({error})") from error


def text_lines(path: Path) -> Iterator[tuple[int, str]]:
    """A text file's lines with their numbers, decoded as a browser would: UTF-8, or by its BOM."""
    with unpacked(path) as file:
        _, encoding = webencodings.decode(file.peek(4)[:4], "utf-8")
        with io.TextIOWrapper(file, encoding.name, errors="replace") as text:
            for number, line in enumerate(text, start=1):
                yield number, line.strip("\ufeff\n")
