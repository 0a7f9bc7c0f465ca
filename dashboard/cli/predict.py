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
from capsule_core.formats.checkpoint import find_model, holds_poses, load_poses
from capsule_core.ink.padding import picture_settings, with_margin
from capsule_core.ink.pictures import find_pictures, picture_steps
from dashboard.cli import predict_poses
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


Answer = tuple[Reading | predict_poses.Found, list[str]]  # as data, and as lines of text
Outcome = tuple[Path, Answer | InputError]


def run(arguments: Namespace) -> int:
    read = _reader(arguments.model)
    failed = False
    # Each answer is printed as it comes, so that none has to be kept.
    for number, (path, result) in enumerate(_outcomes(read, arguments.files)):
        if arguments.json:
            print("," if number else "[", _json(path, result), sep="\n  ", end="")
        elif not isinstance(result, InputError):
            first, *rest = result[1]
            for line in (f"{path}: {first}", *rest):
                _say(line, sys.stdout)
        if isinstance(result, InputError):
            failed = True
            if not arguments.json:
                _say(f"capsule-lab: {path}: {result}", sys.stderr)
    if arguments.json:
        print("\n]")
    return int(failed)


def _reader(name: str) -> Callable[[Path], Answer]:
    file = find_model(name)
    if holds_poses(file):
        return partial(predict_poses.read, load_poses(file))
    model = Model.of(name, load_model(file), file)
    return partial(_read, model.network, model.digits, model.doubt_limits)


def _outcomes(read: Callable[[Path], Answer], paths: Iterable[Path]) -> Iterator[Outcome]:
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
def _read(model: CapsNet, named: int, limits: Limits, file: Path) -> Answer:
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
    found = Reading(digits[0], labels[0], lengths.tolist(), digits, labels, bool(reason), warnings)
    return found, [_line(found, model.config.class_names)]


def _json(path: Path, result: Answer | InputError) -> str:
    if isinstance(result, InputError):
        error = {"code": result.code, "message": str(result)}
        return json.dumps({"file": _encodable(str(path)), "error": error})
    return json.dumps({"file": _encodable(str(path)), **vars(result[0])})


def _line(reading: Reading, names: Iterable[str]) -> str:
    lengths = " ".join(
        f"{n}={length:.2f}" for n, length in zip(names, reading.lengths, strict=True)
    )
    others = [f"and {label}" for label in reading.labels[1:]]
    warnings = [warning["message"] for warning in reading.warnings]
    return "  ".join([reading.label, f"({lengths})", *others, *warnings])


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
