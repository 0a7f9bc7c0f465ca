"""The routing of a PyTorch capsule network that was not written for us, with no edit to it.

One mechanism serves every network. ``tape`` records each torch call of a forward pass. ``sums``
finds the weighted sums on it, and ``layers`` gathers those of the same votes. From each sum,
``squashing`` looks forward for v, and ``lineage`` and ``voters`` look back for c and u. ``axes``
works out which axis is which, and ``reading`` makes the Trace. ``passes`` runs them all.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.model.network import CapsNet
from capsule_core.own_network.capturing.passes import Pass
from capsule_core.own_network.copying import same_random_state, unwrapped
from capsule_core.own_network.inputs import Inputs, Vocabulary
from capsule_core.routing.trace import Trace

__all__ = ["capture", "capture_layers"]


def capture_layers(
    module: nn.Module,
    inputs: object,
    *arguments: object,
    class_names: Iterable[object] | None = None,
    vocabulary: Vocabulary | None = None,
    **options: object,
) -> list[Trace]:
    """A Trace for each routed layer, from the input's side, with the module's own numbers.

    ``inputs`` is a batch: a tensor, or a tuple or dictionary of them. Further arguments go to
    ``forward``. ``vocabulary`` gives the words of tokens. The module is left as it was.
    """
    with same_random_state():
        given = Inputs.of(unwrapped(module), inputs, arguments, options)
        return described(traces_of(module, given), given, class_names, vocabulary)


def capture(
    module: nn.Module,
    images: object,
    *arguments: object,
    layer: str | int | None = None,
    class_names: Iterable[object] | None = None,
    vocabulary: Vocabulary | None = None,
    **options: object,
) -> Trace:
    """One layer of ``capture_layers``. ``layer`` chooses among several, by name or by number."""
    traces = capture_layers(
        module, images, *arguments, class_names=None, vocabulary=vocabulary, **options
    )
    return with_names(traces[chosen([each.layer for each in traces], layer)], class_names)


def traces_of(module: nn.Module, inputs: Inputs) -> list[Trace]:
    if type(ours := unwrapped(module)) is CapsNet:  # it records itself, with its W and windows
        return [ours.trace(inputs.main.to(ours.W.device))]
    done = Pass.over(module, inputs)
    return [done.read(name).trace for name in done.layers]


def described(
    traces: Sequence[Trace],
    inputs: Inputs,
    class_names: Iterable[object] | None = None,
    vocabulary: Vocabulary | None = None,
) -> list[Trace]:
    """With the network's input, its words as the first voters' names, and the classes' names."""
    shown = inputs.shown(vocabulary)
    first, *others = (with_input(each, shown) for each in traces)
    if first.tokens and first.places is None and len(first.tokens[0]) == first.u_hat.shape[1]:
        first = replace(first, voter_names=first.tokens)
    *earlier, last = first, *others
    return [*earlier, last if last.hidden else with_names(last, class_names)]


def with_input(trace: Trace, shown: dict[str, Any]) -> Trace:
    """A convolutional layer's examples are places, each of which gets its own input."""
    if trace.places is not None:
        owners = trace.places[:, 0].tolist()
        shown = {
            name: each[owners] if isinstance(each, Tensor) else tuple(each[n] for n in owners)
            for name, each in shown.items()
        }
    return replace(trace, **shown)


def with_names(trace: Trace, class_names: Iterable[object] | None) -> Trace:
    if class_names is None:
        return trace
    names, outputs = tuple(map(str, class_names)), len(trace.class_names)
    if len(names) != outputs:
        raise InputError(
            "votes_names", f"class_names must hold {outputs} names, one for each output.", n=outputs
        )
    return replace(trace, class_names=names)


def chosen(names: Sequence[str], layer: str | int | None) -> int:
    if layer is None and len(names) == 1:
        return 0
    if isinstance(layer, int) and -len(names) <= layer < len(names):
        return layer % len(names)
    if isinstance(layer, str) and layer in names:
        return names.index(layer)
    choices = ", ".join(f"layer={name!r}" for name in names)
    problem = "has several routed layers" if layer is None else f"has no routed layer {layer!r}"
    raise InputError(
        "choose_layer",
        f"The module {problem}. Choose one, by name or by number: {choices}. capture_layers gives "
        "them all.",
    )
