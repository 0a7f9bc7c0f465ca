"""What a routing rule is. The shipped ones are in ``rules/``, a file each.

Shapes: B images, I input capsules, J output capsules of D dimensions.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple, NoReturn

from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.routing import rules


class Iteration(NamedTuple):
    b: Tensor  # (B, I, J)  the logits that the iteration starts from
    c: Tensor  # (B, I, J)  the couplings; each row sums to 1
    s: Tensor  # (B, J, D)
    v: Tensor  # (B, J, D)  its length is how present the output is
    agreement: Tensor | None = (
        None  # (B, I, J)  û · v; worked out for a rule that has no use for it
    )
    # Only a rule that fits Gaussians has these two. Its s is then their mean.
    weight: Tensor | None = None  # (B, I, J)  of each vote in s, where that is not c
    variance: Tensor | None = None  # (B, J, D)


RECORDED = ("b", "c", "s", "v", "agreement")  # of every rule
OF_GAUSSIANS = ("weight", "variance")


@dataclass(frozen=True)
class Line:
    """One line of a rule, as the debugger shows it. ``$c$`` in its text is set as a symbol."""

    number: int
    code: str
    comment: str = ""
    assigns: Literal["b", "c", "s", "v"] | None = None
    in_loop: bool = True


# For a rule that brings no lines of its own, or whose numbers a file holds without its code.
PLAIN_LINES = (
    Line(1, "$b$ ← the rule's logits", assigns="b"),
    Line(2, "$c$ ← the rule's couplings", assigns="c"),
    Line(3, "$s$ ← the rule's sums", assigns="s"),
    Line(4, "$v$ ← the rule's outputs", assigns="v"),
)


@dataclass(frozen=True)
class Rule:
    name: str
    # From the votes (B, I, J, D) and a count, to that many iterations.
    iterate: Callable[[Tensor, int], Iterator[Iteration]] = field(repr=False)
    lines: tuple[Line, ...] = field(default=PLAIN_LINES, repr=False)
    # An optional shortcut for a CPU: from u, W and a count, to the last iteration's v and c.
    fast: Callable[[Tensor, Tensor, int], tuple[Tensor, Tensor]] | None = field(
        default=None, repr=False
    )
    loops: bool = field(default=True, repr=False)  # False if a second iteration changes nothing
    # What pages may say of the rule. They explain only the arithmetic that it declares here.
    _: KW_ONLY
    # How a vote agrees with an output: by their dot product, by the vote's density under the
    # output's Gaussian, or by the distance between the two. "pose" is the network of poses' own.
    measure: Literal["dot", "density", "distance", "pose"] = field(default="dot", repr=False)
    squashes: bool = field(default=False, repr=False)  # v = squash(s), Eq. 1
    adds_agreement: bool = field(default=False, repr=False)  # b ← b + û · v, line 7

    def description(self) -> dict[str, object]:
        """All of the rule but its code, as a page is given it."""
        return {
            "name": self.name,
            "lines": self.lines,
            "loops": self.loops,
            "measure": self.measure,
            "squashes": self.squashes,
            "addsAgreement": self.adds_agreement,
        }

    def run(self, u_hat: Tensor, iterations: int) -> list[Iteration]:
        """``iterate``, held to its promise: a wrong shape would broadcast, and go unnoticed."""
        steps = list(islice(self.iterate(u_hat, iterations), iterations + 1))
        if len(steps) != iterations or not all(isinstance(step, Iteration) for step in steps):
            self._refuse(f"must yield one Iteration for each of the {iterations} iterations")
        pairs, outputs = u_hat.shape[:3], (u_hat.shape[0], *u_hat.shape[2:])
        for step in steps:
            for name, values in step._asdict().items():
                if values is None and name in Iteration._field_defaults:
                    continue
                shape = outputs if name in ("s", "v", "variance") else pairs
                if not isinstance(values, Tensor) or values.shape != shape:
                    got = tuple(values.shape) if isinstance(values, Tensor) else type(values)
                    self._refuse(f"must give {name} as a tensor of {tuple(shape)}, not {got}")
        return steps

    def _refuse(self, reason: str) -> NoReturn:
        raise InputError("bad_rule", f"The rule {self.name!r} {reason}.")


_registered: dict[str, Rule] = {}


@cache
def shipped_rules() -> dict[str, Rule]:
    """The ``RULE`` of every file in ``rules/``, by its name."""
    files = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    found: list[Rule] = [importlib.import_module(file.name).RULE for file in files]
    return {rule.name: rule for rule in found}


def known_rules() -> dict[str, Rule]:
    return shipped_rules() | _registered


def register_rule(rule: Rule) -> Rule:
    """Let a network name your rule. A model file holds that name, and never the rule's code."""
    if not isinstance(rule, Rule) or not isinstance(rule.name, str):
        raise InputError("bad_rule", f"Give a Rule with a name, not {type(rule).__name__}.")
    if shipped_rules().get(rule.name, rule) is not rule:
        raise InputError("bad_rule", f"{rule.name!r} is a shipped rule. Give yours another name.")
    _registered[rule.name] = rule
    return rule


def find_rule(rule: str | Rule) -> Rule:
    if isinstance(rule, Rule):
        return rule
    if not isinstance(rule, str) or rule not in known_rules():
        raise InputError(
            "bad_rule",
            f"There is no routing rule {rule!r}, only: {', '.join(known_rules())}. For your own, "
            "call register_rule first, or give a command --rule package.module:RULE.",
        )
    return known_rules()[rule]
