"""What a routing rule is. The shipped ones are in ``rules/``, a file each.

Shapes: B images, I input capsules, J output capsules of D dimensions.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from torch import Tensor

from capsule_core import rules
from capsule_core.errors import InputError


class Iteration(NamedTuple):
    b: Tensor  # (B, I, J)  the logits that the iteration starts from
    c: Tensor  # (B, I, J)  the couplings; each row sums to 1
    s: Tensor  # (B, J, D)
    v: Tensor  # (B, J, D)  its length is how present the output is
    agreement: Tensor  # (B, I, J)


@dataclass(frozen=True)
class Line:
    """One line of a rule, as the debugger shows it. ``$c$`` in its text is set as a symbol."""

    number: int
    code: str
    comment: str = ""
    assigns: Literal["b", "c", "s", "v"] | None = None
    in_loop: bool = True


@dataclass(frozen=True)
class Rule:
    name: str
    # From the votes (B, I, J, D) and a count, to that many iterations.
    iterate: Callable[[Tensor, int], Iterator[Iteration]] = field(repr=False)
    lines: tuple[Line, ...] = field(repr=False)
    # An optional shortcut for a CPU: from u, W and a count, to the last iteration's v and c.
    fast: Callable[[Tensor, Tensor, int], tuple[Tensor, Tensor]] | None = field(
        default=None, repr=False
    )


@cache
def shipped_rules() -> dict[str, Rule]:
    """The ``RULE`` of every file in ``rules/``, by its name."""
    files = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    found: list[Rule] = [importlib.import_module(file.name).RULE for file in files]
    return {rule.name: rule for rule in found}


def find_rule(rule: str | Rule) -> Rule:
    if isinstance(rule, Rule):
        return rule
    if not isinstance(rule, str) or rule not in shipped_rules():
        names = ", ".join(shipped_rules())
        raise InputError(
            "bad_rule", f"There is no routing rule {rule!r}. Give a Rule, or one of: {names}."
        )
    return shipped_rules()[rule]
