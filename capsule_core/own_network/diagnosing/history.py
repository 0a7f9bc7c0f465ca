"""A diagnosis at many steps of one training run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from torch import nn

from capsule_core.errors import InputError
from capsule_core.own_network.batches import small_batches
from capsule_core.own_network.copying import same_random_state, unwrapped
from capsule_core.own_network.diagnosing import Report, diagnose
from capsule_core.own_network.inputs import Vocabulary
from capsule_core.routing.trace import Trace


class History:
    """``history.record(step)`` in a training loop, and then ``lab.show(history)``.

    The first ``limit`` inputs of the batches are kept, so that every step is measured on the same
    ones. Recording changes neither the module nor any random state.
    """

    def __init__(
        self,
        module: nn.Module,
        batches: Iterable[object],
        *,
        limit: int = 256,
        class_names: Iterable[object] | None = None,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self._module, self._vocabulary = module, vocabulary
        self._names = None if class_names is None else tuple(class_names)
        with same_random_state(batches):
            parts = small_batches(unwrapped(module), batches, limit)
            self._batches = [(x.changed(lambda each: each.detach().clone()), y) for x, y in parts]
        self.steps: list[int] = []
        self.reports: list[Report] = []

    def record(self, step: int | None = None) -> Report:
        """By default the steps are numbered from 0."""
        try:
            step = len(self.steps) if step is None else int(step)
        except (TypeError, ValueError) as error:
            raise InputError("bad_step", f"A step is a number, not {step!r}.") from error
        names, words = self._names, self._vocabulary
        report = diagnose(
            self._module, self._batches, class_names=names, vocabulary=words, examples=4
        )
        if self.reports:
            outlines = [[*map(_outline, each)] for each in self.reports[-1].examples]
            self.reports[-1] = replace(self.reports[-1], examples=outlines)
        self.steps.append(step)
        self.reports.append(report)
        return report

    def __len__(self) -> int:
        return len(self.reports)

    def __iter__(self) -> Iterator[Report]:
        return iter(self.reports)

    def __repr__(self) -> str:
        if not self.reports:
            return "History: nothing is recorded yet"
        return f"History of {len(self)} steps. At step {self.steps[-1]}: {self.reports[-1]}"


def _outline(trace: Trace) -> Trace:
    """Only what its tree needs: the last iteration, with a length in place of each vector."""
    last: dict[str, Any] = {name: each[:, -1:].clone() for name, each in trace.steps.items()}
    vectors = {"u_hat": trace.u_hat, "u": trace.u, "s": last["s"], "v": last["v"]}
    lengths = {name: x.norm(dim=-1, keepdim=True) for name, x in vectors.items() if x is not None}
    return replace(trace, **(last | lengths), images=None, signals=None)
