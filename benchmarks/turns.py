"""Timing this checkout and another in turns, so that a busy machine slows both alike."""

import argparse
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FRAME = 1000 / 60  # milliseconds. An answer within one frame cannot be shown any sooner


@dataclass(frozen=True)
class Checkout:
    folder: Path
    python: Path


OURS = Checkout(Path(__file__).parents[1], Path(sys.executable))


class Row(NamedTuple):
    name: str
    goal: int | None = None  # milliseconds
    share: float | None = None  # the goal beside another checkout, as a share of its time


Timings = Iterator[tuple[Row, list[float]]]


def checkouts(description: str | None) -> list[Checkout]:
    """Ours, and then the one that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--against", type=Path, metavar="DIR", help="a checkout with its own .venv")
    if not (folder := parser.parse_args().against):
        return [OURS]
    if not (python := folder.absolute() / ".venv/bin/python").exists():
        parser.error(f"{python} is missing. Run `python3 -m scripts.install` in {folder}.")
    return [OURS, Checkout(folder.absolute(), python)]


class Table:
    def __init__(self) -> None:
        self._times: dict[Row, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
        self._rounds = 0

    def take_turns(self, measures: Sequence[Timings]) -> None:
        """One for each checkout. Each times a row before the next does, in an order that turns."""
        order = [*range(len(measures))][:: -1 if self._rounds % 2 else 1]
        self._rounds += 1
        for rows in zip(*(measures[n] for n in order), strict=True):
            for n, (row, times) in zip(order, rows, strict=True):
                self._times[row][n] += times

    def lines(self) -> Iterator[str]:
        for row, times in self._times.items():
            ours = statistics.median(times[0])
            line = f"{row.name:44} median {ours:6.0f} ms"
            if len(times) == 1:
                line += f"   worst {max(times[0]):6.0f} ms"
                goal = f"goal {row.goal:4} {verdict(ours <= row.goal)}" if row.goal else None
            else:
                theirs = statistics.median(times[1])
                line += f"   against {theirs:6.0f} ms   ratio {ours / theirs:4.2f}"
                is_met = ours <= max((row.share or 0) * theirs, FRAME)
                goal = f"goal {row.share:4.2f} {verdict(is_met)}" if row.share else None
            yield f"{line}   {goal}" if goal else line


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
