"""What sets EMNIST apart: its images are stored transposed, and a file names its classes."""

import re
from collections.abc import Iterable
from pathlib import Path

from capsule_core.data.files import bad_data, text_lines

_SPLIT = re.compile(r"(train|test|t10k|images)(?!.*(train|test|t10k)).*", re.IGNORECASE)


def is_emnist(images: Path) -> bool:
    """Only the name tells: nothing inside the file does."""
    return images.name.lower().startswith("emnist")


def mapping_path(images: Path) -> Path:
    """emnist-letters-mapping.txt, for emnist-letters-train-images-idx3-ubyte or …-train.csv."""
    return images.with_name(f"{_SPLIT.sub('', images.name)}mapping.txt")


def class_characters(mapping: Path, labels: Iterable[int]) -> list[str]:
    """Each line of the file has a label and its character's code. Letters have both cases."""
    characters: dict[int, str] = {}
    for number, line in text_lines(mapping):
        if not line.strip():
            continue
        try:
            label, code, *_ = map(int, line.split())
            character = chr(code)
        except (ValueError, OverflowError) as error:
            raise bad_data(
                mapping, f'line {number} is {line[:40]!r}, not a label and a code such as "10 65"'
            ) from error
        if character.isspace() or not character.isprintable():
            raise bad_data(mapping, f"line {number} has the code {code}, which is no character")
        if characters.setdefault(label, character) != character:
            raise bad_data(mapping, f"line {number} gives the label {label} a second character")
    if len(set(characters.values())) < len(characters):
        raise bad_data(mapping, "it gives two labels the same character")
    try:
        return [characters[label] for label in labels]
    except KeyError as error:
        raise bad_data(mapping, f"it has no line for the label {error}") from error
