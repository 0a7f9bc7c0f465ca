"""Writing the site into its folder, which may hold an earlier build and the user's own files."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from capsule_core.errors import InputError
from capsule_core.files import LOCK_FILE, locked, remove_partial_copies, write_atomically

RECORD = ".capsule-lab-site"  # marks the folder as ours, and lists what we wrote there


def refuse_foreign(folder: Path) -> None:
    if (folder / RECORD).is_file() or not folder.exists():
        return
    if not folder.is_dir():
        raise InputError("not_a_folder", f"{folder} is a file. Name a folder for the site.")
    # A first build that is killed before its record is whole leaves these.
    leftovers = {folder / LOCK_FILE, *folder.glob(f"{RECORD}.*.partial")}
    if {*folder.iterdir()} - leftovers:
        raise InputError(
            "foreign_folder",
            f"{folder} is not empty, and capsule-lab site did not make it. "
            "Name a new or an empty folder.",
        )


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """In place, so that a server can go on serving it, and a CNAME or a .git stays.

    The earlier build goes last. Wherever this is cut short, each page has all of its own build.
    """
    folder = folder.resolve()
    refuse_foreign(folder)
    for path in (RECORD, LOCK_FILE, *files):
        if link := _link_on_the_way(folder, path):
            raise InputError(
                "link_in_site",
                f"{link} is a link, and the site has its own file or folder of that name. "
                "Remove the link, or name another folder.",
            )
    with locked(folder):
        record = folder / RECORD
        earlier = record.read_text(encoding="utf-8").splitlines() if record.exists() else []
        earlier = [path for path in earlier if not _link_on_the_way(folder, path)]
        for path in (RECORD, *earlier):
            remove_partial_copies(folder / path)
        _note(record, {*earlier, *files})
        for path, content in files.items():
            write_atomically(folder / path, content)
        for path in {*earlier} - {*files}:
            _remove(folder / path)
        _note(record, files)


def _note(record: Path, paths: Iterable[str]) -> None:
    write_atomically(record, "".join(f"{path}\n" for path in sorted(paths)).encode())


def _link_on_the_way(folder: Path, path: str) -> Path | None:
    """The first step of the path that leads elsewhere: a link, a Windows junction or a ".."."""
    step = folder
    for name in path.split("/"):
        step /= name
        if step.is_symlink() or step.resolve() != step:
            return step
    return None


def _remove(file: Path) -> None:
    """The file, and the folders that this leaves empty."""
    if file.is_file():
        file.unlink()
    with suppress(OSError):
        for parent in file.parents:  # it stops at the site's folder, which holds the record
            parent.rmdir()
