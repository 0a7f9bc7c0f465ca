"""``capsule-lab predict``."""

import json
import sys
import unicodedata
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import torch

from capsule_core import CapsNet, InputError, load_model
from capsule_core.ink.padding import read_input
from capsule_core.ink.pictures import find_pictures

# What could move a terminal's cursor, start a line or reverse the text that follows.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_UNSAFE_DIRECTIONS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


@dataclass(frozen=True)
class Reading:
    digit: int
    label: str
    lengths: list[float]


Outcome = tuple[Path, Reading | InputError]


def run(arguments: Namespace) -> int:
    model = load_model(arguments.model)
    failed = False
    # Each answer is printed as it comes, so that none has to be kept.
    for number, (path, result) in enumerate(_outcomes(model, arguments.files)):
        if arguments.json:
            print("," if number else "[", _json(path, result), sep="\n  ", end="")
        elif isinstance(result, Reading):
            _say(_line(path, result, model.config.class_names), sys.stdout)
        if isinstance(result, InputError):
            failed = True
            if not arguments.json:
                _say(f"capsule-lab: {path}: {result}", sys.stderr)
    if arguments.json:
        print("\n]")
    return int(failed)


def _outcomes(model: CapsNet, paths: Iterable[Path]) -> Iterator[Outcome]:
    """At least one outcome for each path."""
    for path in paths:
        try:
            files = _files(path)
        except InputError as error:
            yield path, error
            continue
        for file in files:
            try:
                yield file, _read(model, file)
            except InputError as error:
                yield file, error


def _files(path: Path) -> list[Path]:
    try:
        is_folder = path.is_dir()
    except OSError:
        is_folder = False  # reading it names the cause
    files = find_pictures(path) if is_folder else [path]
    if not files:
        raise InputError("no_pictures", "The folder holds no pictures.", name=path.name)
    return files


def _read(model: CapsNet, file: Path) -> Reading:
    image = read_input(file, model.config)
    with torch.no_grad():
        lengths = model(image[None])[0].norm(dim=-1)
    digit = int(lengths.argmax())
    return Reading(digit, model.config.class_names[digit], lengths.tolist())


def _json(path: Path, result: Reading | InputError) -> str:
    if isinstance(result, InputError):
        error = {"code": result.code, "message": str(result)}
        return json.dumps({"file": _encodable(str(path)), "error": error})
    return json.dumps({"file": _encodable(str(path)), **vars(result)})


def _line(path: Path, reading: Reading, names: Iterable[str]) -> str:
    lengths = " ".join(
        f"{n}={length:.2f}" for n, length in zip(names, reading.lengths, strict=True)
    )
    return f"{path}: {reading.label}  ({lengths})"


def _say(text: str, stream: TextIO) -> None:
    shown = "".join(ascii(letter)[1:-1] if _is_unsafe(letter) else letter for letter in text)
    print(_encodable(shown, stream.encoding or "utf-8"), file=stream, flush=True)


def _is_unsafe(letter: str) -> bool:
    return (
        unicodedata.category(letter) in _UNSAFE_CATEGORIES
        or unicodedata.bidirectional(letter) in _UNSAFE_DIRECTIONS
    )


def _encodable(text: str, encoding: str = "utf-8") -> str:
    """An undecodable name holds lone surrogates, which terminals and strict JSON readers refuse."""
    return text.encode(encoding, "backslashreplace").decode(encoding)
