"""What a trace leaves out of a network's layers: their sizes, and the first feature maps."""

from collections.abc import Sequence

from torch import Tensor, nn

from capsule_core import CapsNet, Trace
from capsule_core.model.network import parameter_count
from dashboard.calls.call import Reply
from dashboard.models.wire import Binary

_SHOWN_MAPS = 32


def layers(network: CapsNet, trace: Trace) -> Reply:
    """For one example. web/maths/trace.js describes it, as ``Layers``."""
    assert trace.images is not None and trace.u is not None
    image, u = trace.images[0], trace.u[0]
    maps: Tensor = network.conv1(image).relu()
    active = maps.sum(dim=(1, 2)).argsort(descending=True, stable=True)[:_SHOWN_MAPS]
    return {
        "maps": Binary(maps[active].flatten(1)),
        "filters": active,
        "lengths": Binary(u.norm(dim=-1).view(network.windows.types, -1)),
        "all": {
            "input": _layer(image.shape[1:]),
            "conv": _layer(maps.shape, network.conv1),
            "primary": _layer(u.shape, network.primary),
            "votes": _layer(trace.u_hat.shape[1:]) | {"parameters": network.W.numel()},
            "digits": _layer(trace.v.shape[2:]),
            "decoder": _layer(image.shape[1:], network.decoder),
        },
    }


def _layer(shape: Sequence[int], module: nn.Module | None = None) -> Reply:
    module = module or nn.Identity()
    steps = [each for each in module.modules() if isinstance(each, nn.Conv2d | nn.Linear)]
    return {
        "shape": [*shape],
        "parameters": parameter_count(module),
        "steps": [
            {"weight": [*step.weight.shape], "bias": step.bias is not None} for step in steps
        ],
    }
