"""What one batch shows of each layer, whether the network is ours or someone else's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from capsule_core.model.network import CapsNet
from capsule_core.own_network.capturing.passes import Pass
from capsule_core.own_network.capturing.reading import Reading
from capsule_core.own_network.checking import PROCEDURE_RULES, Finding
from capsule_core.own_network.copying import named_tensors, same_random_state, working_copy
from capsule_core.own_network.diagnosing.primaries import primary_faults
from capsule_core.own_network.inputs import Inputs


class Observation:
    def __init__(self, module: nn.Module, inputs: Inputs) -> None:
        self._module = module
        with same_random_state():  # so that a later pass differs only in its couplings
            self._pass = Pass.over(module, inputs)
        self._names = [*self._pass.layers]
        self.readings = [self._pass.read(name) for name in self._names]
        self.scores = self._pass.scores

    def scores_if_held(self, layer: int, iteration: int | None = None) -> Tensor:
        """With a layer's couplings held as they were in an iteration, or by default even."""
        with same_random_state():
            return self._pass.scores_if_held(self._names[layer], iteration)

    def weights(self, layer: int) -> list[str]:
        return self._pass.weights(self._names[layer])

    def primary_faults(self, layer: int) -> Iterator[Finding]:
        reading, layers = self.readings[layer], [*self._pass.layers.values()]
        if reading.voters and not any(map(layers[layer].follows, layers)):
            yield from primary_faults(reading.voters, reading.trace.rule.name in PROCEDURE_RULES)

    def voter_lengths(self, layer: int) -> Tensor | None:
        """The outputs of the layer before, where they are the voters: EM's poses have no length."""
        trace, before = self.readings[layer].trace, self.readings[layer - 1].trace
        if (
            layer
            and before.weight is not None
            and before.lengths[:, -1].shape == trace.c.shape[::2]
        ):
            return before.lengths[:, -1]
        return None if trace.u is None else trace.u.norm(dim=-1)

    @torch.inference_mode(False)
    @torch.enable_grad()
    def gradients(self, labels: Tensor) -> list[float | None]:
        """At each layer's W, of the true class's lead. Unlike a loss, that is never satisfied."""
        own = working_copy(self._module)
        tensors, layers = named_tensors(own), range(len(self.readings))
        weights = [[tensors[name].requires_grad_() for name in self.weights(n)] for n in layers]
        scores = self._differentiable_scores(own)
        if scores is None:
            return [None for _ in layers]
        lead = scores.gather(1, labels.to(scores.device)[:, None]).mean() - scores.mean()
        try:
            if lead.requires_grad:
                torch.autograd.backward(lead)
        except RuntimeError:  # as cuDNN's recurrent layers raise, in evaluation mode
            return [None for _ in layers]
        return [_root_mean_square(each) if each else None for each in weights]

    def _differentiable_scores(self, own: nn.Module) -> Tensor | None:
        return self._pass.differentiable_scores(own)


class _OfOurs(Observation):
    """A CapsNet records itself, which is several times faster than a tape."""

    def __init__(self, module: CapsNet, inputs: Inputs) -> None:
        self._module, self._images = module, inputs.main.to(module.W.device)
        trace = module.trace(self._images)
        on_cpu: dict[str, Any] = {n: x.cpu() for n, x in vars(trace).items() if torch.is_tensor(x)}
        self.readings = [Reading(replace(trace, **on_cpu, layer="DigitCaps"), None)]
        self.scores = self.readings[0].trace.lengths[:, -1]

    def scores_if_held(self, layer: int, iteration: int | None = None) -> Tensor:
        return self.readings[layer].trace.lengths[:, iteration or 0]  # c starts even

    def weights(self, layer: int) -> list[str]:
        return ["W"]

    def primary_faults(self, layer: int) -> Iterator[Finding]:
        return iter(())

    def _differentiable_scores(self, own: nn.Module) -> Tensor:
        assert isinstance(own, CapsNet)
        u = self.readings[0].trace.u
        assert u is not None
        lengths: Tensor = own.outputs(u.to(own.W.device).clone())[0].norm(dim=-1)
        return lengths


def observe(module: nn.Module, inputs: Inputs) -> Observation:
    is_ours = type(module) is CapsNet and module.rule.name in PROCEDURE_RULES
    return _OfOurs(module, inputs) if is_ours else Observation(module, inputs)  # type: ignore[arg-type]


def _root_mean_square(weights: list[Tensor]) -> float:
    squares = sum(
        float(x.grad.cpu().double().square().sum()) for x in weights if x.grad is not None
    )
    return float((squares / sum(x.numel() for x in weights)) ** 0.5)
