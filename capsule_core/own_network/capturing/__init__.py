"""The routing of a PyTorch CapsNet that was not written for us, with no edit to it.

``tape`` records the forward pass. ``sums`` finds the weighted sums on it, ``layers`` gathers those
of the same votes, ``squashing`` follows each to its v, and ``axes`` works out which axis is which.
"""

import inspect
import traceback
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.model.network import CapsNet
from capsule_core.own_network.capturing.axes import as_trace
from capsule_core.own_network.capturing.layers import Layer, find_layers
from capsule_core.own_network.capturing.tape import Tape
from capsule_core.own_network.capturing.untouched import untouched
from capsule_core.routing.from_arrays import Numbers, as_tensor
from capsule_core.routing.trace import Trace

__all__ = ["capture"]


def capture(
    module: nn.Module,
    images: Numbers,
    *arguments: object,
    layer: str | int | None = None,
    class_names: Iterable[object] | None = None,
    **options: object,
) -> Trace:
    """The module's own votes, b, c, s and v for these images, whether they are right or wrong.

    Further arguments go to its ``forward``. ``layer`` chooses among several routed layers, by name
    or by number. The module runs in evaluation mode, and is left as it was.
    """
    if not isinstance(module, nn.Module):
        raise InputError("bad_module", f"Give a torch.nn.Module, not {type(module).__name__}.")
    pixels = images.detach() if isinstance(images, Tensor) else as_tensor("images", images)
    if not pixels.ndim or not len(pixels):
        raise InputError("bad_images", "Give a batch of one or more images.")
    if type(module) is CapsNet:  # its fast path never forms the votes
        trace = module.trace(pixels.to(module.W.device))
    else:
        trace = _captured(module, pixels, arguments, options, layer)
        if pixels.ndim == 4 and pixels.shape[1] == 1:
            trace = replace(trace, images=pixels.to("cpu", torch.float32, copy=True))
    if class_names is None:
        return trace
    names, outputs = tuple(map(str, class_names)), len(trace.class_names)
    if len(names) != outputs:
        raise InputError(
            "votes_names", f"class_names must hold {outputs} names, one for each output.", n=outputs
        )
    return replace(trace, class_names=names)


@dataclass(frozen=True)
class _Pass:
    layers: dict[str, Layer]  # in the order in which they ran
    error: Exception | None  # with which forward ended
    kept: dict[str, str]  # for a layer's name, the attribute in which it keeps b between calls


def _captured(
    module: nn.Module,
    images: Tensor,
    arguments: tuple[object, ...],
    options: Mapping[str, object],
    layer: str | int | None,
) -> Trace:
    unfilled = _unfilled(module, arguments, options)

    def run(batch: Tensor) -> _Pass:
        return _forward(module, batch, arguments, {**options, **dict.fromkeys(unfilled)}, unfilled)

    batch, done = images, run(images)
    if done.error and len(images) == 1:
        twice = run(torch.cat([images, images]))
        if twice.layers and not (twice.error and done.layers):
            _warn(
                f"forward fails on a batch of one image ({done.error}), so it was given two "
                "copies. A squeeze() without an axis may be dropping the batch axis."
            )
            batch, done = torch.cat([images, images]), twice
    if done.error:
        failure = f"{type(done.error).__name__}: {done.error}"
        advice = f" It was given None for {', '.join(unfilled)}." if unfilled else ""
        if not done.layers:
            raise InputError(
                "forward_failed",
                f"The module's forward failed on images of shape {tuple(images.shape)}, with "
                f"{failure}.{advice} Further arguments of capture are passed on to forward.",
            ) from done.error
        _warn(f"forward failed after its routing, with {failure}.{advice}")

    name = _chosen(list(done.layers), layer)
    if name in done.kept:
        _warn(
            f"forward changes {done.kept[name]}, from which its first couplings are made. b is "
            "kept between calls, so an image's answer depends on the images before it."
        )

    def other_votes() -> Tensor:
        changed = batch.clone()
        changed[0] = 1 + batch[0].flip(-1) if batch.ndim > 1 else 1 + batch[0]
        again = run(changed).layers.get(name)
        return again.u_hat if again else torch.zeros(0)

    return as_trace(done.layers[name], len(batch), other_votes)[: len(images)]


def _forward(
    module: nn.Module,
    images: Tensor,
    arguments: tuple[object, ...],
    options: Mapping[str, object],
    unfilled: list[str],
) -> _Pass:
    weight = next((each for each in module.parameters() if each.is_floating_point()), images)
    dtype = weight.dtype if images.is_floating_point() else images.dtype
    given, error = images.to(weight.device, dtype, copy=True), None
    tape = Tape(given)
    with untouched(module) as undone:
        try:
            with tape:
                module(given, *arguments, **options)
        except Exception as raised:  # it is someone else's code, and may raise anything
            error = raised
        found = find_layers(tape.nodes, len(images))

    if error and not unfilled:  # a layer that was still running may have had more to do
        running = [
            frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)
        ]
        if any(each is layer.module for layer in found for each in running):
            found = []
    paths = {each: path or type(each).__name__ for path, each in module.named_modules()}
    layers: dict[str, Layer] = {}
    kept = {}
    for layer in found:
        name = paths.get(layer.module or module, type(layer.module).__name__)
        name = f"{name}#{len(layers)}" if name in layers else name
        layers[name] = layer
        for node in layer.start:
            if node.address in undone:
                kept[name] = undone[node.address]
    return _Pass(layers, error, kept)


def _unfilled(
    module: nn.Module, arguments: tuple[object, ...], options: Mapping[str, object]
) -> list[str]:
    """What else forward asks for. Usually it is the labels, which only the decoder uses."""
    try:
        parameters = list(inspect.signature(module.forward).parameters.values())
    except ValueError:  # compiled code has no signature
        return []
    return [
        each.name
        for each in parameters[1 + len(arguments) :]
        if each.default is each.empty
        and each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        and each.name not in options
    ]


def _chosen(names: list[str], layer: str | int | None) -> str:
    if not names:
        raise InputError(
            "no_routing",
            "No routing was found. capture looks for votes that are multiplied by couplings and "
            "summed over the inputs (by * and sum, matmul or einsum), where the couplings come "
            "from a softmax or start out equal, and for a squash of that sum. It cannot see into "
            "TorchScript or NumPy. Record the numbers in your own code, and give them to "
            "Trace.from_arrays(u_hat, b=b, c=c, s=s, v=v).",
        )
    if layer is None and len(names) == 1:
        return names[0]
    if isinstance(layer, int) and -len(names) <= layer < len(names):
        return names[layer]
    if isinstance(layer, str) and layer in names:
        return layer
    choices = ", ".join(f"layer={name!r}" for name in names)
    problem = "has several routed layers" if layer is None else f"has no routed layer {layer!r}"
    raise InputError(
        "choose_layer", f"The module {problem}. Choose one, by name or by number: {choices}."
    )


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)
