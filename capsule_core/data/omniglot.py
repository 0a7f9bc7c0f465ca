"""The pen strokes of Omniglot (Lake, Salakhutdinov and Tenenbaum, 2015), from its zip files."""

import zipfile
from collections import defaultdict
from pathlib import Path, PurePosixPath

import numpy as np

from capsule_core.data.files import bad_data
from capsule_core.files import is_litter
from capsule_core.ink.strokes import Stroke

Character = list[list[Stroke]]  # its drawings, each by another writer


def read_omniglot(path: Path) -> dict[str, list[Character]]:
    """The characters of each alphabet, with the alphabets in the order of their names."""
    alphabets: dict[str, dict[str, Character]] = defaultdict(lambda: defaultdict(list))
    try:
        with zipfile.ZipFile(path) as archive:
            for name in sorted(archive.namelist()):
                steps = PurePosixPath(name).parts
                if name.endswith(".txt") and len(steps) > 2 and not any(map(is_litter, steps)):
                    alphabets[steps[-3]][steps[-2]].append(_strokes(archive.read(name).decode()))
    except (zipfile.BadZipFile, ValueError) as error:
        raise bad_data(path, f"it is not a zip file of Omniglot's strokes ({error})") from error
    if not alphabets:
        raise bad_data(path, "it holds no alphabet/character/drawing.txt")
    return {name: list(characters.values()) for name, characters in sorted(alphabets.items())}


def read_test_characters(path: Path) -> list[Character]:
    """Those of every second alphabet. The others, from the first on, are for choosing settings."""
    alphabets = list(read_omniglot(path).values())[1::2]
    characters = [each for alphabet in alphabets for each in alphabet if len(each) >= 4]
    if len(characters) < 5:
        raise bad_data(path, "its test alphabets need five characters with four drawings each")
    return characters


def _strokes(text: str) -> list[Stroke]:
    """START, then lines of x,y,time with y up, and BREAK after each stroke."""
    pieces = (piece.split() for piece in text.replace("START", "").split("BREAK"))
    return [np.loadtxt(x, delimiter=",", usecols=(0, 1), ndmin=2) * (1, -1) for x in pieces if x]
