"""Pen strokes in the UNIPEN text of Alpaydin and Alimoglu's pen digits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch

from capsule_core.data.files import bad_data, unpacked
from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError
from capsule_core.ink.framing import SIZE
from capsule_core.ink.strokes import render_strokes
from capsule_core.model.config import DIGITS, CapsNetConfig


@dataclass
class PenDigit:
    label: int
    writer: int | None = None
    strokes: list[list[tuple[int, int]]] = field(default_factory=list)  # y down


@dataclass(frozen=True)
class PenSplit:
    """No writer is in two of these."""

    train: list[PenDigit]
    validation: list[PenDigit]
    test: list[PenDigit]


def read_pen_digits(path: Path) -> list[PenDigit]:
    try:
        with unpacked(path) as file:
            lines = file.read().decode("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise bad_data(path, "it is not UTF-8 text") from error
    digits: list[PenDigit] = []
    pen_is_down = False
    for number, line in enumerate(lines, start=1):
        try:
            match line.split():
                case [".SEGMENT", *_, label] if re.fullmatch(r'"\d"', label):
                    digits.append(PenDigit(int(label[1])))
                    pen_is_down = False
                case [".SEGMENT", *_] | [".PEN_DOWN", _, *_]:
                    raise ValueError("skipping this line would lose or misplace a stroke")
                case [".COMMENT", _, writer, *_] if digits and digits[-1].writer is None:
                    digits[-1].writer = int(writer)
                case [".PEN_DOWN"]:
                    digits[-1].strokes.append([])
                    pen_is_down = True
                case [".PEN_UP", *_]:
                    pen_is_down = False
                case [first, *rest] if pen_is_down and not first.startswith("."):
                    (y,) = rest
                    digits[-1].strokes[-1].append((int(first), -int(y)))  # the tablet's y points up
        except (ValueError, IndexError) as error:
            raise bad_data(
                path, f"line {number} is not as the pen digits have it: {line[:60]!r}"
            ) from error
    if not digits:
        raise bad_data(path, "it holds no .SEGMENT DIGIT line")
    for number, digit in enumerate(digits, start=1):
        if digit.writer is None or not any(digit.strokes):
            raise bad_data(path, f"digit {number} lacks its writer or its strokes")
    if pen_is_down:
        raise bad_data(path, "it ends in the middle of a stroke")
    return digits


def read_pen_split(path: Path) -> PenSplit:
    """Of every ten writers, in order, the first is kept for testing and the second to validate."""
    digits = read_pen_digits(path)
    writers = sorted({digit.writer or 0 for digit in digits})
    if len(writers) < 3:
        raise bad_data(path, "training, validation and testing need a writer each")
    test, validation = writers[0::10], writers[1::10]
    return PenSplit(
        train=[digit for digit in digits if digit.writer not in test + validation],
        validation=[digit for digit in digits if digit.writer in validation],
        test=[digit for digit in digits if digit.writer in test],
    )


def check_reads_digits(config: CapsNetConfig, labels: Sequence[str]) -> None:
    if not config.ink or config.image_size != SIZE or tuple(labels) != DIGITS:
        raise InputError(
            "pen_does_not_fit",
            f"Pen digits need a network for ink, with {SIZE}×{SIZE} images and the classes 0 to 9.",
        )


def rendered(digits: list[PenDigit]) -> Labelled:
    images = torch.stack([render_strokes(digit.strokes) for digit in digits])
    return Labelled((images * 255).round().byte(), torch.tensor([d.label for d in digits]))
