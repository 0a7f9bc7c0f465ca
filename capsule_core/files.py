"""Files on disk: writing them whole, locking a folder, and recognising damaged and stray ones."""

import glob
import lzma
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tokenize import TokenError
from typing import BinaryIO

from filelock import FileLock, Timeout

from capsule_core.errors import InputError

# Between them, zipfile and NumPy's header parser raise all of these for a damaged .npz.
DAMAGED_NPZ = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
    ValueError,
)

LOCK_FILE = ".lock"
_SYSTEM_FOLDERS = ("__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "lost+found")


def is_litter(name: str) -> bool:
    """Whether a file or folder is of the kind that systems leave among a user's own."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def write_atomically(path: Path, content: bytes) -> None:
    with writing_atomically(path) as file:
        file.write(content)


@contextmanager
def writing_atomically(path: Path) -> Iterator[BinaryIO]:
    """Write a copy and rename it, so that a crash or a full disk leaves the old file whole."""
    if path.exists() and not path.is_file():  # renaming would replace even /dev/null
        kind = "a folder" if path.is_dir() else "a device or a pipe"
        raise InputError("not_a_file", f"{path} is {kind}. Name a file to write.", name=path.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:  # a failed write names no file, and a failed open names the wrong one
        if error.errno is None or error.filename not in (None, str(partial)):
            raise  # the error is about a file that the caller was reading
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_copies(path: Path) -> None:
    """Delete the copies that killed writers left. No other process may be writing the file."""
    for partial in path.parent.glob(f"{glob.escape(path.name)}.*.partial"):
        partial.unlink()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Have a folder to ourselves. The system frees the lock even if the process is killed."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as leaving:
        for path in reversed(missing):
            leaving.callback(_remove_if_empty, path)  # a refused command leaves nothing behind
        try:
            leaving.enter_context(FileLock(folder / LOCK_FILE, blocking=False))
        except Timeout as error:
            raise InputError(
                "output_in_use",
                f"Another command is writing to {folder}. Wait for it, or choose another --out.",
            ) from error
        try:
            yield
        finally:
            with suppress(OSError):  # Windows refuses, and there the library removes the file
                (folder / LOCK_FILE).unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
