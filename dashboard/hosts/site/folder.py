"""Writing the site into its folder, which may hold an earlier build and the user's own files."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from capsule_core.errors import InputError
from capsule_core.files import locked, write_atomically

RECORD = ".capsule-lab-site"  # marks the folder as ours, and lists what we wrote there


def refuse_foreign(folder: Path) -> None:
    if (folder / RECORD).is_file() or not folder.exists():
        return
    if not folder.is_dir():
        raise InputError("not_a_folder", f"{folder} is a file. Name a folder for the site.")
    if any(folder.iterdir()):
        raise InputError(
            "foreign_folder",
            f"{folder} is not empty, and capsule-lab site did not make it. "
            "Name a new or an empty folder.",
        )


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """In place, so that a server can go on serving it, and a CNAME or a .git stays.

    The earlier build goes last. Wherever this is cut short, each page has all of its own build.
    """
    refuse_foreign(folder)
    with locked(folder):
        record = folder / RECORD
        earlier = record.read_text(encoding="utf-8").splitlines() if record.exists() else []
        _note(record, {*earlier, *files})
        for path, content in files.items():
            write_atomically(folder / path, content)
        for path in {*earlier} - {*files}:
            _remove(folder.resolve(), path)
        _note(record, files)


def _note(record: Path, paths: Iterable[str]) -> None:
    write_atomically(record, "".join(f"{path}\n" for path in sorted(paths)).encode())


def _remove(folder: Path, path: str) -> None:
    """The file, and the folders that this leaves empty."""
    file = (folder / path).resolve()
    if file.is_file() and file.is_relative_to(folder):
        file.unlink()
        with suppress(OSError):
            for parent in file.parents:  # it stops at the folder, which holds the record
                parent.rmdir()
