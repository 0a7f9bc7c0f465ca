"""Finding out what kind of data set a path holds, and where its splits are."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from capsule_core.data.arrays import StoredImages
from capsule_core.data.emnist import mapping_path
from capsule_core.data.files import Split, Warn, bad_data, refuse_other_format, unpacked
from capsule_core.data.folders import class_folders, find_splits, subfolders
from capsule_core.data.idx import IDX_NAME, find_idx_files, open_idx
from capsule_core.data.npz import find_arrays, open_npz
from capsule_core.data.table import Table
from capsule_core.files import is_litter
from capsule_core.ink.pictures import find_pictures

_TABLE_NAME = re.compile(r".*\.((csv|tsv|txt)(\.gz)?|parquet)", re.IGNORECASE)
# mnist_train.csv, mnist_test_10.csv, train-00000-of-00002.parquet, …
_SPLIT_TABLE_NAME = re.compile(
    r"(?P<set>.*)(?P<split>train|test)(ing)?((?P<shard>-\d+-of-\d+[-\w]*)|(?P<count>[-_ ]?\d+k?))?"
    r"\.([ct]sv|parquet)(\.gz|\.Z|\.zip)?",
    re.IGNORECASE,
)
_SPLIT_WORDS: dict[Split, str] = {"train": "train", "t10k": "test"}


@dataclass(frozen=True)
class Source:
    """A data set has either ``arrays`` or ``pictures``."""

    arrays: dict[Split, Callable[[], StoredImages]] = field(default_factory=dict)
    files: tuple[Path, ...] = ()  # that hold the arrays
    pictures: dict[Split, Path] = field(default_factory=dict)  # the folders above the classes'
    # One CSV file, or class folders alone, do not say whether they are for training or testing.
    is_unsplit: bool = False
    is_table: bool = False


def find_source(path: Path, warn: Warn, label: str | None = None) -> Source:
    """``label`` is the user's word for a table's column of labels."""
    if not path.exists():
        raise bad_data(path, "it does not exist")
    source = _folder(path, warn, label) if path.is_dir() else _file(path, label)
    if label is not None and not source.is_table:
        raise bad_data(path, "--label names a column, and this is not CSV or Parquet")
    return source


def data_files(path: Path) -> Iterator[Path]:
    """Every file that belongs to the data set at a path."""
    source = find_source(path, lambda _: None)
    yield from source.files
    yield from map(mapping_path, source.files)
    for folder in source.pictures.values():
        yield from find_pictures(folder)


def _folder(path: Path, warn: Warn, label: str | None) -> Source:
    source = _idx(path) or _pictures(path) or _tables(path, warn, label) or _only_file(path, label)
    if source := source or _below(path, warn, label):
        return source
    for name in _file_names(path):
        refuse_other_format(path / name)
    raise bad_data(
        path,
        "it holds neither IDX files, such as train-images-idx3-ubyte, nor a .npz, CSV or Parquet "
        "file, nor a folder of pictures for each class",
    )


def _file(path: Path, label: str | None) -> Source:
    if path.suffix.lower() == ".npz":
        members = find_arrays(path)
        return Source(
            {split or "train": partial(open_npz, path, *names) for split, names in members.items()},
            (path,),
            is_unsplit=None in members,
        )
    refuse_other_format(path)
    if _TABLE_NAME.fullmatch(path.name):
        opener = partial(Table([path]).open, label)
        return Source({"train": opener}, (path,), is_unsplit=True, is_table=True)
    if IDX_NAME.fullmatch(path.name) and (source := _idx(path)):
        return source
    with unpacked(path):  # names the kind of archive, if it is one
        raise bad_data(
            path, "it is not a folder, nor named as an IDX, .npz, .csv or .parquet file is"
        )


def _idx(path: Path) -> Source | None:
    found = find_idx_files(path)
    files = tuple(file for parts in found.values() for file in parts.values())
    arrays: dict[Split, Callable[[], StoredImages]] = {
        split: partial(open_idx, path, split) for split in found
    }
    return Source(arrays, files) if found else None


def _below(folder: Path, warn: Warn, label: str | None) -> Source | None:
    """torchvision keeps MNIST in MNIST/raw below its root, and Hugging Face in mnist or data."""
    below = [path for child in subfolders(folder) for path in (child, *subfolders(child))]
    for pattern in (IDX_NAME, _SPLIT_TABLE_NAME):
        found = [path for path in below if any(map(pattern.fullmatch, _file_names(path)))]
        if len(found) > 1:
            listed = ", ".join(map(str, found))
            raise bad_data(folder, f"it holds several data sets ({listed}). Name the one you want")
        if found:
            return _idx(found[0]) or _tables(found[0], warn, label)
    return None


def _pictures(folder: Path) -> Source | None:
    splits = find_splits(folder)
    if not any(map(class_folders, splits.values())):
        return None
    return Source(pictures=splits, is_unsplit=splits.get("train") == folder)


def _tables(folder: Path, warn: Warn, label: str | None) -> Source | None:
    """Files such as mnist_train.csv and mnist_test.csv."""
    names = [name for name in map(_SPLIT_TABLE_NAME.fullmatch, _file_names(folder)) if name]
    paths: dict[Split, list[Path]] = {}
    for split, word in _SPLIT_WORDS.items():
        found = [name for name in names if name["split"].lower() == word]
        found = [name for name in found if not name["count"]] or found  # the whole, not an excerpt
        if len({name["set"] for name in names}) > 1 or len({name["count"] for name in found}) > 1:
            listed = ", ".join(name[0] for name in names)
            raise bad_data(folder, f"it holds several data sets ({listed}). Give each a folder")
        if found:
            shards = [name for name in found if name["shard"]]
            paths[split] = [folder / name[0] for name in shards or found[:1]]
    tables = {split: Table(files) for split, files in paths.items()}
    if len(tables) == 2 and not tables["t10k"].has_labels:  # as in Kaggle's competition
        warn(f"Left out {tables.pop('t10k').path}: it has no labels.")
    arrays: dict[Split, Callable[[], StoredImages]] = {
        split: partial(table.open, label) for split, table in tables.items()
    }
    files = tuple(file for each in paths.values() for file in each)
    return Source(arrays, files, is_table=True) if tables else None


def _only_file(folder: Path, label: str | None) -> Source | None:
    endings = (".npz", ".csv", ".parquet", ".z")
    names = [name for name in _file_names(folder) if name.lower().endswith(endings)]
    if len(names) > 1:
        raise bad_data(
            folder, f"it holds several files ({', '.join(names)}). Name the one you want"
        )
    return _file(folder / names[0], label) if names else None


def _file_names(folder: Path) -> list[str]:
    return sorted(
        path.name for path in folder.iterdir() if not is_litter(path.name) and path.is_file()
    )
