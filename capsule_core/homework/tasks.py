"""What each of the student's functions is tried on, and the hints for it.

The right answers are worked out by hand or by the network's own code, and never by the solutions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from capsule_core.model.losses import margin_loss
from capsule_core.routing.rule import find_rule
from capsule_core.routing.squash import squash

Array = NDArray[np.float64]
Hints = tuple[str, str]  # a question to think about, and then most of the answer


@dataclass(frozen=True)
class Case:
    about: str
    arguments: tuple[Any, ...]
    expected: Any  # numbers, or a dictionary of them
    hints: Hints


def tasks() -> dict[str, Sequence[Case]]:
    """By the function's name, in the notebook's order. Each case is worth a point."""
    random = np.random.default_rng(0)
    return {
        "pose_matrix": _pose_matrix(),
        "part_to_whole": _part_to_whole(),
        "votes": _votes(random),
        "squash": _squash(random),
        "routing": _routing(random),
        "margin_loss": _margin_loss(random),
    }


def _pose_matrix() -> list[Case]:
    moving = (
        "Multiply your matrix by the point (0, 0, 1). Where should that point land?",
        "The last column is (x, y, 1), and the last row is (0, 0, 1).",
    )
    turning = (
        "Where does a quarter turn take (1, 0), and (0, 1)? What unit does NumPy's cos take?",
        "With a = np.radians(angle), the top left 2×2 block is [[cos a, −sin a], [sin a, cos a]].",
    )
    sizing = (
        "Should a larger part stand any further from the origin?",
        "Multiply the top left 2×2 block by the size, and nothing else.",
    )
    root = 3**0.5
    return [
        Case("a shift", (3, -2, 0, 1), [[1, 0, 3], [0, 1, -2], [0, 0, 1]], moving),
        Case("a quarter turn", (0, 0, 90, 1), [[0, -1, 0], [1, 0, 0], [0, 0, 1]], turning),
        Case("all at once", (5, 4, 30, 2), [[root, -1, 5], [1, root, 4], [0, 0, 1]], sizing),
    ]


def _part_to_whole() -> list[Case]:
    undoing = (
        "You want part @ W to equal whole. What undoes a multiplication by part?",
        "Multiply both sides of part @ W = whole by np.linalg.inv(part).",
    )
    order = (
        "Matrices do not commute. On which side of W does part stand?",
        "W is the inverse of part, times whole, in that order and with @.",
    )
    nose, face = np.eye(3), np.eye(3)
    nose[:2, 2], face[:2, 2] = (2, 1), (2, 4)
    viewpoint = np.array([[0, -2, 7], [2, 0, -1], [0, 0, 1]])
    W = [[1, 0, 0], [0, 1, 3], [0, 0, 1]]
    return [
        Case("an upright face", (nose, face), W, undoing),
        Case("the same face from elsewhere", (viewpoint @ nose, viewpoint @ face), W, order),
    ]


def _votes(random: np.random.Generator) -> list[Case]:
    def case(about: str, shape: tuple[int, int, int, int], hints: Hints) -> Case:
        W, u = random.normal(size=shape), random.normal(size=(shape[0], shape[3]))
        return Case(about, (u, W), [W[i] @ u[i] for i in range(len(u))], hints)

    each_pair = (
        "Write down the vote of one input for one output. Which axis disappears?",
        "u_hat[i, j] is W[i, j] @ u[i]. Use two loops, or np.einsum.",
    )
    sides = (
        "When W[i, j] is square, its transpose fits too. Which of the two did you use?",
        "Sum over the last axis of W, and pair u's first axis with W's first.",
    )
    return [
        case("axes of four sizes", (5, 3, 4, 2), each_pair),
        case("axes of one size", (3, 3, 3, 3), sides),
    ]


def _squash(random: np.random.Generator) -> list[Case]:
    length = (
        "Try s = (3, 4) on paper. How long should v be, and which way should it point?",
        "With n = ‖s‖, v is the unit vector s / n, times n² / (1 + n²).",
    )
    rows = (
        "Should one capsule's length depend on the other capsules?",
        "Take the norm with axis=-1 and keepdims=True.",
    )
    zero = (
        "What does your code divide by, when s is all zeros?",
        "Cancel one n: n² / (1 + n²) · s / n is s · n / (1 + n²).",
    )
    return [
        Case(about, (s,), squash(torch.from_numpy(s)).numpy(), hints)
        for about, s, hints in (
            ("one capsule", np.array([[3.0, 4.0]]), length),
            ("several capsules", random.normal(size=(4, 4)), rows),
            ("a capsule of zeros", np.array([[0.0, 0.0], [3.0, 4.0]]), zero),
        )
    ]


def _routing(random: np.random.Generator) -> list[Case]:
    def case(about: str, u_hat: Array, iterations: int, hints: Hints) -> Case:
        steps = [*find_rule("dynamic").iterate(torch.from_numpy(u_hat)[None], iterations)]
        expected = {name: [getattr(step, name)[0].numpy() for step in steps] for name in "bcsv"}
        return Case(about, (u_hat, iterations), expected, hints)

    forward = (
        "Each input shares itself out among the outputs. Which sums of c should be 1? And does "
        "line 5 divide by anything?",
        "c is the softmax of b along axis 1, s is the sum of c times the votes along axis 0, and v "
        "is squash(s).",
    )
    update = (
        "One number says how well a vote agrees with its output. What should b remember?",
        "Add to b[i, j] the dot product of u_hat[i, j] with v[j], and record b before that.",
    )
    overflow = (
        "How large can b be before np.exp(b) is infinite? What leaves a softmax unchanged?",
        "Subtract each row's largest b before you take the exponential.",
    )
    return [
        case("one iteration", random.normal(size=(6, 3, 4)), 1, forward),
        case("three iterations", random.normal(size=(6, 3, 4)), 3, update),
        case("as many inputs as outputs", random.normal(size=(4, 4, 4)), 4, forward),
        case("very long votes", 1000 * random.normal(size=(6, 3, 4)), 2, overflow),
    ]


def _margin_loss(random: np.random.Generator) -> list[Case]:
    present = (
        "The loss looks at each capsule's length. How long does the true class have to be?",
        "The true class costs max(0, 0.9 − length)².",
    )
    absent = (
        "How long may another class be for free? Does it count as much as the true one?",
        "Each other class costs 0.5 · max(0, length − 0.1)².",
    )
    total = (
        "Is a capsule charged for being better than its margin? How are the classes' costs joined?",
        "Clip with np.maximum(0, …) before squaring, and sum over the classes: it is not a mean.",
    )
    mixed = np.vstack([[0.6, 0.75], [0.0, 0.02], random.uniform(-0.6, 0.6, (4, 2))])
    cases = (
        ("a true class that is too short", np.array([[0.0, 0.1], [0.3, 0.4]]), 1, present),
        ("another class that is too long", np.array([[0.9, 0.0], [0.3, 0.4]]), 0, absent),
        ("six classes", mixed, 0, total),
    )
    return [
        Case(about, (v, k), margin_loss(torch.from_numpy(v)[None], torch.tensor([k])).item(), hints)
        for about, v, k, hints in cases
    ]
