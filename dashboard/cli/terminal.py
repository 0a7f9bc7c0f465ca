"""Making the commands behave alike in every shell, and at the end of a pipe."""

import glob
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path


def write_utf8_to_pipes() -> None:
    """Windows would give pipes and files its legacy code page, which lacks most characters."""
    for stream in (sys.__stdout__, sys.__stderr__):  # a stream that a caller has set is its own
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def expand_wildcards(paths: Iterable[Path]) -> list[Path]:
    """Windows shells pass ``*.png`` on as it is. A pattern that matches nothing is kept."""
    expanded: list[Path] = []
    for path in paths:
        pattern = str(path).replace("[", "[[]")  # only * and ? are wildcards there
        matches = [] if os.path.lexists(path) else sorted(glob.glob(pattern))  # noqa: PTH207
        expanded += [Path(match) for match in matches] or [path]
    return expanded


def discard_further_output() -> None:
    """For a pipe whose reader has gone: Python flushes again as it exits, and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
