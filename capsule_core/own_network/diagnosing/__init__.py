"""A report on every routed layer of a network, over as much data as it is given.

``observing`` runs a batch, ``tally`` adds up its measures, and ``remarks`` and ``primaries`` say
what is wrong. Only one small batch is in memory at a time.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.own_network.batches import checked_labels, small_batches
from capsule_core.own_network.capturing import described
from capsule_core.own_network.checking import Finding, check
from capsule_core.own_network.copying import same_random_state, working_copy
from capsule_core.own_network.diagnosing import remarks
from capsule_core.own_network.diagnosing.observing import Observation, observe
from capsule_core.own_network.diagnosing.report import Report
from capsule_core.own_network.diagnosing.tally import LayerTally
from capsule_core.own_network.inputs import Inputs, Vocabulary
from capsule_core.routing.trace import Trace

__all__ = ["Report", "diagnose"]

_CHECKED = 2_000_000  # numbers in the votes that are held against Procedure 1
_KEPT = 4_000_000  # numbers in the votes of a report's examples


def diagnose(
    module: nn.Module,
    batches: Iterable[object],
    *,
    class_names: Iterable[object] | None = None,
    vocabulary: Vocabulary | None = None,
    examples: int = 8,
) -> Report:
    """Whether each layer's routing does anything, and why the network may not learn.

    Each batch is inputs, or (inputs, labels), as a DataLoader gives them. The report keeps the
    traces of the first few ``examples``, to show their trees. The module is left as it was.
    """
    with same_random_state(batches), torch.inference_mode(False), torch.no_grad():
        own = working_copy(module)
        names = None if class_names is None else tuple(class_names)
        diagnosis = _Diagnosis(names, vocabulary, examples)
        for inputs, labels in small_batches(own, batches):
            diagnosis.add(observe(own, inputs), inputs, labels)
        return diagnosis.report(type(own).__name__)


class _Diagnosis:
    def __init__(
        self, class_names: Iterable[object] | None, vocabulary: Vocabulary | None, examples: int
    ) -> None:
        self._class_names, self._vocabulary, self._wanted = class_names, vocabulary, examples
        self._count, self._examples = 0, list[list[Trace]]()
        self._tallies: list[LayerTally] = []

    def add(self, seen: Observation, inputs: Inputs, labels: Tensor | None) -> None:
        labels = None if labels is None else checked_labels(labels, seen.scores.shape[1])
        if not self._count:
            self._begin(seen, labels)
        if len(seen.readings) != len(self._tallies):
            raise InputError("bad_module", "The number of routed layers varies by batch.")
        answers = seen.scores.argmax(dim=1)
        for n, (tally, reading) in enumerate(zip(self._tallies, seen.readings, strict=True)):
            tally.add(reading.trace, len(inputs), seen.voter_lengths(n))
            if_even = seen.scores_if_held(n).argmax(dim=1)
            tally.count("answers_changed", if_even != answers)
            if labels is not None:
                tally.count("accuracy", answers == labels)
                tally.count("accuracy_if_even", if_even == labels)
            # The first batch shows a mistake in the code, but NaN may come with any input.
            if not (self._count and reading.trace.v.isfinite().all()):
                self._note(n, check(_part_to_check(reading.trace)))
        self._keep_examples(seen, inputs)
        self._count += len(inputs)

    def _begin(self, seen: Observation, labels: Tensor | None) -> None:
        layers = range(len(seen.readings))
        self._tallies = [LayerTally() for _ in layers]
        self._faults = [{each.code: each for each in seen.primary_faults(n)} for n in layers]
        self._gradients = [None for _ in layers] if labels is None else seen.gradients(labels)
        self._weights = [next(iter(seen.weights(n)), "W") for n in layers]
        self._is_squashed = [remarks.is_squashed(each.trace) for each in seen.readings]
        self._is_procedure_1 = [each.trace.rule.name == "dynamic" for each in seen.readings]
        self._places = [longest_place(each.trace, len(seen.scores)) for each in seen.readings]

    def _note(self, layer: int, findings: Iterable[Finding]) -> None:
        for each in findings:
            self._faults[layer].setdefault(each.code, each)

    def _keep_examples(self, seen: Observation, inputs: Inputs) -> None:
        traces = [each.trace for each in seen.readings]
        room = max(_KEPT // sum(each.u_hat[0].numel() for each in traces), 2)
        for n in range(min(min(self._wanted, room) - len(self._examples), len(inputs))):
            own = [each.of_input(n) for each in traces]
            own = [_apart(x[min(at, len(x) - 1)]) for x, at in zip(own, self._places, strict=True)]
            self._examples.append(
                described(own, inputs[n : n + 1], self._class_names, self._vocabulary)
            )

    def report(self, name: str) -> Report:
        layers = [each.report(x) for each, x in zip(self._tallies, self._gradients, strict=True)]
        accuracy = self._tallies[0].mean("accuracy")

        def findings(n: int) -> Iterator[Finding]:
            layer, tally, weights = layers[n], self._tallies[n], self._weights[n]
            yield from self._faults[n].values()
            first_s, at_first = tally.mean("first_s") or 0, tally.mean("saturated_at_first") or 0
            unhealthy = [*remarks.of_lengths(layer, first_s, at_first, weights, is_first=not n)]
            if self._is_squashed[n] and unhealthy:
                yield from unhealthy
            elif accuracy is not None:
                yield from remarks.of_gradient(layer, layers[-1], accuracy, weights)
            lines = {each.line for each in self._faults[n].values()}  # a fault may be why c is even
            is_sound = self._is_procedure_1[n] and lines.isdisjoint({4, 7}) and not unhealthy
            yield from remarks.of_couplings(layer, is_sound, weights)

        found = [replace(each, layer=n) for n in range(len(layers)) for each in findings(n)]
        scaled = [k for k, each in enumerate(found) if "factor" in each.details]
        found = [remarks.after_another(x) if k in scaled[1:] else x for k, x in enumerate(found)]
        return Report(name, self._count, accuracy, layers, found, self._examples)


def longest_place(trace: Trace, inputs: int) -> int:
    """A tree shows one place of a convolutional layer, and the same one for every input."""
    return int(trace.lengths[:, -1].amax(dim=1).view(inputs, -1).mean(dim=0).argmax())


def _part_to_check(trace: Trace) -> Trace:
    broken = (~trace.v.isfinite()).flatten(1).any(dim=1).nonzero()[:, 0]
    first = min(int(broken[0]), max(len(trace) - 2, 0)) if len(broken) else 0
    return trace[first : first + max(_CHECKED // trace.u_hat[0].numel(), 2)]


def _apart(trace: Trace) -> Trace:
    """With memory of its own. A slice would keep its whole batch alive."""
    tensors = ((name, each) for name, each in vars(trace).items() if torch.is_tensor(each))
    own: dict[str, Any] = {name: each.clone() for name, each in tensors if name != "W"}
    if trace.places is not None:
        own["places"][:, 0] = 0
    return replace(trace, **own, W=None)
