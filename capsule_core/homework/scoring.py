"""Trying a student's functions on every case, and saying what went wrong with the first miss."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from capsule_core.errors import InputError
from capsule_core.homework.tasks import Case, tasks


@dataclass(frozen=True)
class Mark:
    points: int
    out_of: int
    remark: str  # on the first case that failed


@dataclass(frozen=True, repr=False)
class Score:
    marks: dict[str, Mark]  # by the function's name

    @property
    def points(self) -> int:
        return sum(mark.points for mark in self.marks.values())

    @property
    def out_of(self) -> int:
        return sum(mark.out_of for mark in self.marks.values())

    def __repr__(self) -> str:
        rows = (
            f"{name:<14} {mark.points} of {mark.out_of}  {mark.remark}".rstrip()
            for name, mark in self.marks.items()
        )
        return "\n".join([*rows, f"{'Total':<14} {self.points} of {self.out_of}"])


def score_homework(functions: Mapping[str, Any], hints: int = 0) -> Score:
    """Score the functions of examples/exercise.ipynb, given by name, as ``globals()`` has them.

    ``hints=1`` adds a question for each function that is wrong, and ``hints=2`` most of the answer.
    """
    if not isinstance(functions, Mapping):
        kind = type(functions).__name__
        raise InputError("bad_homework", f"Give functions by name, as globals() does, not {kind}.")
    if hints not in (0, 1, 2):
        raise InputError("bad_homework", f"hints is 0, 1 or 2, not {hints!r}.")
    return Score(
        {name: _mark(functions.get(name), cases, hints) for name, cases in tasks().items()}
    )


def _mark(function: object, cases: Sequence[Case], hints: int) -> Mark:
    if not callable(function):
        return Mark(0, len(cases), "There is no function of this name.")
    misses = [(case, fault) for case in cases if (fault := _fault(function, case))]
    if not misses:
        return Mark(len(cases), len(cases), "")
    case, fault = misses[0]
    hint = f"\n    Hint: {case.hints[hints - 1]}" if hints else ""
    return Mark(len(cases) - len(misses), len(cases), f"For {case.about}, {fault}.{hint}")


def _fault(function: Callable[..., Any], case: Case) -> str | None:
    try:
        with np.errstate(all="ignore"):  # NaN is reported below
            result = function(*deepcopy(case.arguments))  # it may change them in place
    except Exception as error:
        return f"it raised {type(error).__name__}: {str(error).rstrip('.')}"
    if not isinstance(case.expected, dict):
        return _difference("the result", result, case.expected)
    if not isinstance(result, Mapping) or not all(name in result for name in case.expected):
        return f"the result is not a dictionary of {', '.join(case.expected)}"
    differences = (_difference(name, result[name], each) for name, each in case.expected.items())
    return next(filter(None, differences), None)


def _difference(name: str, result: object, expected: Any) -> str | None:  # noqa: ANN401
    if result is None:
        return f"{name} is None"
    try:
        got = np.asarray(result, float)
    except (TypeError, ValueError, RuntimeError):
        return f"{name} is not an array of numbers"
    if got.shape != np.shape(expected):
        return f"{name} has the shape {got.shape}, not {np.shape(expected)}"
    if not np.isfinite(got).all():
        return f"{name} holds NaN or infinity"
    # Loose enough for float32, and for an epsilon in the squash.
    return None if np.allclose(got, expected, rtol=1e-3, atol=1e-4) else f"{name} has wrong values"
