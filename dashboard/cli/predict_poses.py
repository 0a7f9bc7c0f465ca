"""``capsule-lab predict --model poses``: every digit in a picture, with its place and angle."""

from dataclasses import dataclass
from pathlib import Path

from capsule_core.ink.whole_picture import Sheet, read_sheets
from capsule_core.model.poses.network import LONGEST_SIDE, PoseNet
from capsule_core.model.poses.scene import Posed, Scene, Whole


@dataclass(frozen=True)
class Found:
    """Places and sizes are in the picture's own pixels."""

    wholes: list[dict[str, object]]  # the strongest first
    numbers: list[dict[str, object]]


def read(network: PoseNet, file: Path) -> tuple[Found, list[str]]:
    """What is in the picture, as data and as lines of text."""
    parses = [(network.parse(sheet.image), sheet) for sheet in read_sheets(file, LONGEST_SIDE)]
    scene, sheet = max(parses, key=lambda parse: _explained(parse[0]))
    wholes = [
        {"name": whole.name, **_pose(whole, sheet), "readings": _readings(whole)}
        for whole in scene.wholes
    ]
    numbers = [
        {"text": n.text, **_pose(n, sheet), "wholes": [*map(scene.wholes.index, n.wholes)]}
        for n in scene.numbers
    ]
    in_numbers = [whole for number in scene.numbers for whole in number.wholes]
    alone = sorted((w for w in scene.wholes if w not in in_numbers), key=lambda whole: whole.x)
    summary = [number.text for number in scene.numbers] + [_names(whole) for whole in alone]
    lines = [f"  {_line(whole, sheet)}" for whole in in_numbers + alone]
    return Found(wholes, numbers), [", ".join(summary) or "nothing that the model knows", *lines]


def _explained(scene: Scene) -> float:
    """The mean presence of the whole that a part belongs to. It is highest at the right size."""
    return sum(w.presence * len(w.parts) for w in scene.wholes) / max(len(scene.parts.pose), 1)


def _pose(thing: Posed, sheet: Sheet) -> dict[str, float]:
    return {
        "x": round(sheet.left + thing.x / sheet.zoom, 1),
        "y": round(sheet.top + thing.y / sheet.zoom, 1),
        "size": round(thing.size / sheet.zoom, 1),
        "angle": round(thing.angle, 1),
        "presence": round(thing.presence, 3),
    }


def _readings(whole: Whole) -> list[dict[str, object]]:
    return [{"name": name, "angle": round(angle, 1)} for name, angle in whole.readings]


def _names(whole: Whole) -> str:
    return " or ".join(dict.fromkeys(reading.name for reading in whole.readings))


def _line(whole: Whole, sheet: Sheet) -> str:
    angles = " or ".join(f"{round(reading.angle)}°" for reading in whole.readings)
    rest = "at x={x:.0f} y={y:.0f}, {size:.0f} pixels tall".format(**_pose(whole, sheet))
    return f"{_names(whole)} {rest}, turned {angles}, presence {whole.presence:.2f}"
