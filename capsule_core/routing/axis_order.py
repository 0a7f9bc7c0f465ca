"""Which axis is which, in arrays that someone else made.

Shapes: B examples, I input capsules, J output capsules of D dimensions, r iterations.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from torch import Tensor

from capsule_core.errors import InputError

_MAX_AXES = 8
PAIRWISE = ("b", "c", "agreement", "weight")  # a number for each pair; the others are vectors


@dataclass(frozen=True)
class Steps:
    """One quantity over the iterations, with its axes as they were given."""

    values: Tensor
    listed: bool = False  # stacked from a list of iterations, so its first axis is known


@dataclass(frozen=True)
class Layout:
    """One way to read the arrays. The tensors are views, with the axes in our order."""

    u_hat: Tensor  # (B, I, J, D)
    steps: dict[str, Tensor]  # (B, r, I, J) or (B, r, J, D)
    outputs_first: bool  # whether the votes were given as (J, I, D)


def shape_text(array: Tensor) -> str:
    return " × ".join(map(str, array.shape)) or "()"


def layouts(
    u_hat: Tensor, steps: Mapping[str, Steps], names: int | None = None, exact: bool = False
) -> list[Layout]:
    """The likeliest reading in which all shapes agree, and then the one with I and J exchanged.

    ``names`` counts the class names. ``exact`` allows only the documented axes.
    """
    refusal = bad_votes_shape(shape_text(u_hat))
    for votes in _with_four_axes(u_hat, exact):
        found: dict[bool, Layout] = {}
        for outputs_first, pairs_turned in _ORDERS[: 1 if exact else None]:
            ours = votes.transpose(1, 2) if outputs_first else votes
            try:
                fitted = _fit_all(ours, steps, names, pairs_turned)
                found.setdefault(outputs_first, Layout(ours, fitted, outputs_first))
            except InputError as error:
                refusal = error if refusal.code == "votes_shape" else refusal
        if found:
            return list(found.values())
    raise refusal


# Whether the outputs come first in the votes, and in b and c. The likeliest is first.
_ORDERS = ((False, False), (True, False), (True, True), (False, True))


def bad_votes_shape(shape: str) -> InputError:
    return InputError(
        "votes_shape",
        f"u_hat must be inputs × outputs × dimensions, with two or more outputs, not {shape}.",
        shape=shape,
    )


def _with_four_axes(u_hat: Tensor, exact: bool) -> Iterator[Tensor]:
    """The votes without their spare axes of length 1: as one example, and then as a batch."""
    if not u_hat.numel() or u_hat.ndim > _MAX_AXES:
        return
    spare = [] if exact else [axis for axis, size in enumerate(u_hat.shape) if size == 1]
    for kept in (3, 4):
        if u_hat.ndim >= kept:
            for dropped in combinations(spare, u_hat.ndim - kept):
                votes = u_hat.squeeze(dropped) if dropped else u_hat
                yield votes[None] if kept == 3 else votes


def _fit_all(
    u_hat: Tensor, steps: Mapping[str, Steps], names: int | None, pairs_turned: bool
) -> dict[str, Tensor]:
    batch, inputs, outputs, dimensions = u_hat.shape
    if names not in (None, outputs):
        raise InputError(
            "votes_names", f"class_names must hold {outputs} names, one for each output.", n=outputs
        )
    fitted = {}
    for name, given in steps.items():
        last = (inputs, outputs) if name in PAIRWISE else (outputs, dimensions)
        turned = pairs_turned and name in PAIRWISE
        values = _fit(given, batch, last[::-1] if turned else last)
        if values is None:
            shape, expected = shape_text(given.values), f"{last[0]} × {last[1]}"
            raise InputError(
                "steps_shape",
                f"{name} is {shape}, but with these votes each iteration of it is {expected}.",
                name=name,
                shape=shape,
                expected=expected,
            )
        fitted[name] = values.transpose(2, 3) if turned else values
    return _equally_long(fitted)


def _fit(given: Steps, batch: int, last: tuple[int, ...]) -> Tensor | None:
    """As (B, r, *last), if the axes that are longer than 1 allow it."""
    values = given.values
    for order in ("rB", "r") if given.listed else ("Br", "rB", "r"):
        examples = batch if "B" in order else 1  # a batch may share one b and c
        count = values.numel() // (examples * math.prod(last))
        leading = (count, examples) if order == "rB" else (examples, count)
        if not count or (given.listed and count != len(values)):
            continue
        if [n for n in (*leading, *last) if n != 1] == [n for n in values.shape if n != 1]:
            shaped = values.reshape(*leading, *last)
            return (shaped.transpose(0, 1) if order == "rB" else shaped).expand(batch, -1, -1, -1)
    return None


def _equally_long(steps: dict[str, Tensor]) -> dict[str, Tensor]:
    counts = {name: values.shape[1] for name, values in steps.items()}
    others = {count for name, count in counts.items() if name != "b"}
    if "b" in counts and others == {counts["b"] - 1}:  # the last update, which nothing uses
        return {**steps, "b": steps["b"][:, :-1]}
    if len(set(counts.values())) > 1:
        listed = ", ".join(f"{name}: {count}" for name, count in counts.items())
        raise InputError(
            "steps_count",
            f"The arrays hold different numbers of iterations ({listed}). Give every iteration.",
            counts=listed,
        )
    return steps
