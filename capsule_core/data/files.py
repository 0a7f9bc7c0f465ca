"""What every reader of data shares."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from capsule_core.errors import InputError


def bad_data(path: Path, cause: str) -> InputError:
    return InputError("bad_data", f"{path} cannot be used: {cause}.", name=path.name)


@contextmanager
def unpacked(path: Path) -> Iterator[io.BufferedIOBase]:
    """A file's content, gzipped or not. Browsers unpack files and keep the .gz."""
    with path.open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise bad_data(path, f"it is not a whole gzip file ({error})") from error
