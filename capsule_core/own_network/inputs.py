"""What someone's ``forward`` is given: one tensor, several, or a dictionary of them."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeGuard

import numpy as np
import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.own_network.nested import leaves, mapped
from capsule_core.routing.from_arrays import as_tensor

Vocabulary = Sequence[str] | Mapping[int, str] | Mapping[str, int]

LABEL_NAMES = ("y", "label", "labels", "target", "targets")
_MOST_CHANNELS = 16  # of a signal. An array with more rows and more columns is a grey picture


@dataclass(frozen=True)
class Inputs:
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    unfilled: tuple[str, ...]  # what else forward asks for. Usually labels, which a decoder uses

    @classmethod
    def of(
        cls,
        module: nn.Module,
        given: object,
        arguments: Sequence[object] = (),
        options: Mapping[str, object] | None = None,
    ) -> Self:
        """``forward``'s own parameters show whether a tuple or a dictionary is to be spread."""
        parameters, options = _parameters(module), dict(options or {})
        first: tuple[object, ...]
        if isinstance(given, Mapping):
            named = {name: each for name, each in given.items() if name in parameters}
            wanted = next(iter(parameters.values()), None)
            if wanted and wanted.kind is wanted.VAR_KEYWORD:
                named = dict(given)
            is_spread = bool(wanted and (wanted.name in named or wanted.kind is wanted.VAR_KEYWORD))
            first, options = ((), named | options) if is_spread else ((dict(given),), options)
        elif _are_arrays(given) and _takes(parameters, given):
            first = tuple(given)
        elif _are_arrays(given) and len({(x.shape, x.dtype) for x in given}) > 1:
            first = (given,)
        else:
            first = (_batch(module, given),)
        positional = (*first, *arguments)
        unfilled = tuple(
            each.name
            for each in list(parameters.values())[len(positional) :]
            if each.default is each.empty
            and each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
            and each.name not in options
        )
        whole = mapped((positional, options), np.ndarray, lambda x: _batch(module, x))
        inputs = cls(whole[0], whole[1] | dict.fromkeys(unfilled), unfilled)
        if not inputs.tensors or not len(inputs):
            raise InputError("bad_images", "Give a batch of one or more inputs.")
        return inputs

    @property
    def tensors(self) -> list[Tensor]:
        return [x for x in leaves((self.arguments, self.options), Tensor) if x.ndim]

    @property
    def main(self) -> Tensor:
        """The input that is shown: the one with the most numbers, and of those the first."""
        return max(self.tensors, key=lambda each: (each.numel(), each.dtype != torch.bool))

    def __len__(self) -> int:
        return len(self.tensors[0])

    def __getitem__(self, part: slice) -> Self:
        return self.changed(lambda x: x[part] if x.shape[:1] == (len(self),) else x)

    def changed(self, change: Callable[[Tensor], Tensor]) -> Self:
        arguments, options = mapped((self.arguments, self.options), Tensor, change)
        return replace(self, arguments=arguments, options=options)

    def for_module(self, module: nn.Module) -> Self:
        """A copy, on the module's device and in its precision."""
        weight = next((each for each in module.parameters() if each.is_floating_point()), self.main)

        def moved(x: Tensor) -> Tensor:
            is_real = x.is_floating_point() and weight.is_floating_point()
            # PyTorch wants the lengths of packed sequences on the CPU.
            device = x.device if x.ndim < 2 and weight.is_cuda and _packs(module) else weight.device
            return x.detach().to(device, weight.dtype if is_real else x.dtype, copy=True)

        return self.changed(moved)

    def twice(self) -> Self:
        return self.changed(lambda x: torch.cat([x, x]) if x.shape[:1] == (len(self),) else x)

    def with_another_first(self) -> Self:
        """The same batch, but for its first example."""
        main = self.main
        other = main.clone()
        turned = main[0].flip(-1) if main.ndim > 1 else main[0]
        other[0] = 1 + turned if main.is_floating_point() else turned
        if other.equal(main):  # tokens that read the same backwards
            other[0] = main[-1]
        return self.changed(lambda x: other if x is main else x)

    def shown(self, vocabulary: Vocabulary | None = None) -> dict[str, Any]:
        """The field of a Trace that holds an input of this kind, if there is one."""
        x = self.main.detach().cpu()
        if len(x) != len(self):
            return {}
        if x.ndim == 2 and not x.is_floating_point():
            word = _words(vocabulary)
            return {"tokens": tuple(tuple(word.get(n, str(n)) for n in row) for row in x.tolist())}
        x = x.to(torch.float32, copy=True)
        if x.ndim == 4 and x.shape[1] not in (1, 3):
            x = x.permute(0, 3, 1, 2)
        if x.ndim == 2 or (x.ndim == 3 and min(x.shape[1:]) <= _MOST_CHANNELS):
            x = x[:, None] if x.ndim == 2 else x
            return {"signals": x if x.shape[1] <= x.shape[2] else x.mT}
        x = x[:, None] if x.ndim == 3 else x
        return {"images": x} if x.ndim == 4 and x.shape[1] in (1, 3) else {}


def _parameters(module: nn.Module) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(module.forward).parameters
    except ValueError:  # TorchScript has no signature
        return {}


def _are_arrays(given: object) -> TypeGuard[Sequence[Any]]:
    several = given if isinstance(given, tuple | list) else ()
    return len(several) > 1 and all(isinstance(x, Tensor | np.ndarray) for x in several)


def _takes(parameters: Mapping[str, inspect.Parameter], several: Sequence[Any]) -> bool:
    """Whether these are several arguments. A list of like arrays may also be a batch of images."""
    if any(each.kind is each.VAR_POSITIONAL for each in parameters.values()):
        return isinstance(several, tuple)
    names = list(parameters)[: len(several)]
    are_alike = len({(x.shape, x.dtype) for x in several}) == 1
    return len(names) == len(several) and not (are_alike and names[1] in LABEL_NAMES)


def _batch(module: nn.Module, given: object) -> Tensor:
    if isinstance(given, Tensor):
        return given
    numbers = as_tensor("images", given)
    embeds = any(isinstance(each, nn.Embedding | nn.EmbeddingBag) for each in module.modules())
    return numbers.long() if embeds and not numbers.frac().any() else numbers


def _packs(module: nn.Module) -> bool:
    return any(isinstance(each, nn.RNNBase) for each in module.modules())


def _words(vocabulary: Vocabulary | None) -> dict[Any, str]:
    if not isinstance(vocabulary, Mapping):
        return dict(enumerate(map(str, () if vocabulary is None else vocabulary)))
    pairs = ((b, a) if isinstance(a, str) else (a, b) for a, b in vocabulary.items())
    return {number: str(word) for number, word in pairs}
