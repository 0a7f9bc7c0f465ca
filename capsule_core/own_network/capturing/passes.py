"""One forward pass of someone's module: its routed layers, its answers, and what if."""

import traceback
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Self

import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.own_network.capturing.answers import Answer, find_answer
from capsule_core.own_network.capturing.layers import Layer, find_layers
from capsule_core.own_network.capturing.reading import Reading, read
from capsule_core.own_network.capturing.sums import same
from capsule_core.own_network.capturing.tape import Tape, Watcher
from capsule_core.own_network.capturing.voters import weights_of
from capsule_core.own_network.copying import named_tensors, uncompiled, without_shortcuts
from capsule_core.own_network.inputs import Inputs
from capsule_core.own_network.nested import leaves


class Pass:
    """Every pass runs on a fresh copy of the module, so none can affect it or another pass."""

    @torch.inference_mode(False)  # u is found by a gradient
    def __init__(
        self, module: nn.Module, inputs: Inputs, replaced: Mapping[int, Tensor] | None = None
    ) -> None:
        self._module, self.inputs, self.count = module, inputs, len(inputs)
        own = without_shortcuts(module)
        given = inputs.for_module(own)
        self._names = {x.untyped_storage().data_ptr(): n for n, x in named_tensors(own).items()}
        tape = Tape(given.tensors, replaced)
        self._results, self.error = _run(own, given, tape)
        self._nodes, self._outputs = tape.nodes, [tape.node(each) for each in self._results]
        self._after = named_tensors(own)
        found = find_layers(tape.nodes, len(inputs))

        if self.error:
            frames = traceback.walk_tb(self.error.__traceback__)
            running = [frame.f_locals.get("self") for frame, _ in frames]
            is_cut_short = any(each is layer.result.module for layer in found for each in running)
            found = [] if is_cut_short and not inputs.unfilled else found
        paths = {each: path or type(each).__name__ for path, each in own.named_modules()}
        self.layers: dict[str, Layer] = {}  # in the order in which they ran
        for layer in found:
            name = paths.get(layer.result.module or own, type(layer.result.module).__name__)
            self.layers[f"{name}#{len(self.layers)}" if name in self.layers else name] = layer
        self._readings: dict[str, Reading] = {}

    @classmethod
    def over(cls, module: nn.Module, inputs: Inputs) -> Self:
        """A pass that has found some routing. What went wrong on the way is a warning."""
        done = cls(module, inputs)
        if done.error and len(inputs) == 1:
            twice = cls(module, inputs.twice())
            if twice.layers and not (twice.error and done.layers):
                _warn(
                    f"forward fails on a batch of one input ({done.error}), so it was given two "
                    "copies. A squeeze() without an axis may be dropping the batch axis."
                )
                done, done.count = twice, 1
        if done.error:
            failure = f"{type(done.error).__name__}: {done.error}."
            failure += f" It was given None for {', '.join(inputs.unfilled)}." * any(
                inputs.unfilled
            )
            if not done.layers:
                raise InputError(
                    "forward_failed",
                    f"The module's forward failed on inputs of shape {tuple(inputs.main.shape)}, "
                    f"with {failure}",
                ) from done.error
            _warn(f"forward failed after its routing, with {failure}")
        if not done.layers:
            raise InputError(
                "no_routing",
                "No routing was found. capture looks for votes that are multiplied by couplings "
                "and summed over the inputs (by * and sum, matmul or einsum), where the couplings "
                "come from a softmax or start out equal. It cannot see into TorchScript or NumPy. "
                "Record the numbers in your own code, and give them to "
                "Trace.from_arrays(u_hat, b=b, c=c, s=s, v=v).",
            )
        for attribute in filter(None, map(done._kept_logits, done.layers.values())):
            _warn(
                f"forward changes {attribute}, from which its first couplings are made. b is kept "
                "between calls, so an input's answer depends on the inputs before it."
            )
        return done

    def read(self, name: str) -> Reading:
        reading, layer = self._reading(name), self.layers[name]
        is_fed_on = any(each.follows(layer) for each in self.layers.values())
        is_hidden = is_fed_on or (self._answer is not None and self._answer.has_weights)
        trace = reading.trace[: len(reading.trace) * self.count // len(self.inputs)]
        hidden = is_hidden or trace.places is not None
        return replace(reading, trace=replace(trace, layer=name, hidden=hidden, class_names=()))

    @torch.inference_mode(False)
    def _reading(self, name: str) -> Reading:
        def other_votes() -> Tensor:
            again = self._with_another_first.layers.get(name)
            return again.u_hat if again else torch.zeros(0)

        if name not in self._readings:
            layer = self.layers[name]
            self._readings[name] = read(layer, self._nodes, len(self.inputs), other_votes)
        return self._readings[name]

    @cached_property
    def _with_another_first(self) -> "Pass":
        return Pass(self._module, self.inputs.with_another_first())

    def _kept_logits(self, layer: Layer) -> str | None:
        """The attribute in which a layer keeps b between calls, if it does."""
        for node in layer.start:
            attribute = None if node.call else self._names.get(node.address)
            if attribute in self._after and not same(self._after[attribute], node.value):
                return attribute
        return None

    def weights(self, name: str) -> list[str]:
        """The names of the parameters with which a layer makes its votes."""
        addresses = {each.address for each in weights_of(self.layers[name])}
        return [attribute for address, attribute in self._names.items() if address in addresses]

    @cached_property
    def _answer(self) -> Answer | None:
        last = [*self.layers][-1]
        trace = self._reading(last).trace
        return find_answer(self._nodes, self._outputs, self.layers[last], trace, self.inputs)

    @property
    def scores(self) -> Tensor:
        """(B, classes): forward's own answer, or else the lengths of the last layer's outputs."""
        if self._answer:
            return self._answer.scores(self._results).cpu()[: self.count]
        lengths = self._reading([*self.layers][-1]).trace.lengths[:, -1]
        return lengths.view(len(self.inputs), -1, lengths.shape[-1]).mean(dim=1)[: self.count]

    def scores_if_held(self, name: str, iteration: int | None = None) -> Tensor:
        """With one layer's couplings held as they were in an iteration, or by default even."""
        replaced = self.layers[name].held(iteration)
        if self._answer is None:
            return Pass(self._module, self.inputs, replaced).scores[: self.count]
        own = without_shortcuts(self._module)
        results, error = _run(own, self.inputs.for_module(own), Watcher(replaced))
        if error:
            message = f"forward failed with the couplings of {name} held: {error}"
            raise InputError("forward_failed", message) from error
        return self._answer.scores(results).cpu()[: self.count]

    def differentiable_scores(self, own: nn.Module) -> Tensor | None:
        """Of a copy of the module, some of whose weights ask for gradients."""
        results, _ = _run(own, self.inputs.for_module(own), Watcher(), with_gradients=True)
        return self._answer.scores(results)[: self.count] if self._answer and results else None


def _run(
    own: nn.Module, given: Inputs, watcher: Watcher, with_gradients: bool = False
) -> tuple[list[Tensor], Exception | None]:
    try:
        with uncompiled(), torch.set_grad_enabled(with_gradients), watcher:
            result = own(*given.arguments, **given.options)
    except Exception as error:  # it is someone else's code, and may raise anything
        return [], error
    return [*leaves(result, Tensor)], None


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=5)
