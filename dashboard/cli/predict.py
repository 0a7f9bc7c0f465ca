"""``capsule-lab predict``."""

import json
import sys
import unicodedata
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TextIO

import torch

from capsule_core import CapsNet, InputError, load_model
from capsule_core.analysis.doubt import Limits, doubt
from capsule_core.formats.checkpoint import find_model
from capsule_core.ink.padding import picture_settings, with_margin
from capsule_core.ink.pictures import find_pictures, picture_steps
from dashboard.models.library import Model

# What could move a terminal's cursor, start a line or reverse the text that follows.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_UNSAFE_DIRECTIONS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")

_WARNINGS = {
    "several_marks": "There are several marks. Crop the picture to one digit.",
    "short_capsules": "Not sure: no capsule is long.",
    "poor_reconstruction": "Not sure: the reconstruction is unlike the picture.",
}


@dataclass(frozen=True)
class Reading:
    digit: int
    label: str
    lengths: list[float]
    digits: list[int]  # all that the model names, longest first
    labels: list[str]
    not_sure: bool
    warnings: list[dict[str, str]]  # code and message


Outcome = tuple[Path, Reading | InputError]


def run(arguments: Namespace) -> int:
    file = find_model(arguments.model)
    model = Model.of(arguments.model, load_model(file), file)
    read = partial(_read, model.network, model.digits, model.doubt_limits)
    failed = False
    # Each answer is printed as it comes, so that none has to be kept.
    for number, (path, result) in enumerate(_outcomes(read, arguments.files)):
        if arguments.json:
            print("," if number else "[", _json(path, result), sep="\n  ", end="")
        elif isinstance(result, Reading):
            _say(_line(path, result, model.network.config.class_names), sys.stdout)
        if isinstance(result, InputError):
            failed = True
            if not arguments.json:
                _say(f"capsule-lab: {path}: {result}", sys.stderr)
    if arguments.json:
        print("\n]")
    return int(failed)


def _outcomes(read: Callable[[Path], Reading], paths: Iterable[Path]) -> Iterator[Outcome]:
    """At least one outcome for each path."""
    for path in paths:
        try:
            files = _files(path)
        except InputError as error:
            yield path, error
            continue
        for file in files:
            try:
                yield file, read(file)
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


@torch.no_grad()
def _read(model: CapsNet, named: int, limits: Limits, file: Path) -> Reading:
    size, ink = picture_settings(file, model.config)
    steps = picture_steps(file, size=size, ink=ink)
    image = with_margin(steps[-1].image, model.config)
    v = model(image[None])
    lengths = v[0].norm(dim=-1)
    longest = lengths.argsort(descending=True, stable=True)[:named]
    decoded = model.decode(v.expand(len(longest), -1, -1), longest)

    codes = [code for step in steps for code in step.warnings]
    if reason := doubt(lengths, image, decoded, limits):
        codes.append(reason)
    digits = longest.tolist()
    labels = [model.config.class_names[digit] for digit in digits]
    warnings = [{"code": code, "message": _WARNINGS[code]} for code in codes]
    return Reading(digits[0], labels[0], lengths.tolist(), digits, labels, bool(reason), warnings)


def _json(path: Path, result: Reading | InputError) -> str:
    if isinstance(result, InputError):
        error = {"code": result.code, "message": str(result)}
        return json.dumps({"file": _encodable(str(path)), "error": error})
    return json.dumps({"file": _encodable(str(path)), **vars(result)})


def _line(path: Path, reading: Reading, names: Iterable[str]) -> str:
    lengths = " ".join(
        f"{n}={length:.2f}" for n, length in zip(names, reading.lengths, strict=True)
    )
    others = [f"and {label}" for label in reading.labels[1:]]
    warnings = [warning["message"] for warning in reading.warnings]
    return "  ".join([f"{path}: {reading.label}", f"({lengths})", *others, *warnings])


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
