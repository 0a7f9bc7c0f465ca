"""Someone's live module, as a network that the app and the notebook can draw on."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.ink.strokes import render_strokes
from capsule_core.own_network.capturing import chosen, described, traces_of, with_names
from capsule_core.own_network.copying import unwrapped
from capsule_core.own_network.importing import failed, imported, names_code
from capsule_core.own_network.inputs import Inputs
from capsule_core.routing.trace import Trace


class CapturedNetwork:
    """``prepare`` turns images in [0, 1] into what the module was trained on, if that differs.

    Of several routed layers it shows the last, unless ``layer`` names another.
    """

    def __init__(
        self,
        module: nn.Module,
        image_size: int = 28,
        layer: str | int | None = None,
        *,
        class_names: Iterable[object] | None = None,
        prepare: Callable[[Tensor], Tensor] | None = None,
    ) -> None:
        unwrapped(module)  # which refuses anything but a module
        if not isinstance(image_size, int) or not 1 <= image_size <= 1024:
            raise InputError("bad_images", f"image_size must be 1 to 1024, not {image_size!r}.")
        self.module, self.image_size, self.layer = module, image_size, layer
        self.names = None if class_names is None else tuple(class_names)
        self.prepare = prepare

    def alike(self) -> Callable[[nn.Module], "CapturedNetwork"]:
        """Wraps another module as this one is wrapped, and keeps no hold on this one."""
        size, layer, names, prepare = self.image_size, self.layer, self.names, self.prepare
        return lambda other: CapturedNetwork(other, size, layer, class_names=names, prepare=prepare)

    def prepared(self, images: Tensor) -> Tensor:
        return self.prepare(images.clone()) if self.prepare else images

    def trace(self, images: Tensor, iterations: int | None = None) -> Trace:
        """The module's own numbers. ``iterations`` can cut them short, but cannot add any."""
        if iterations is not None and iterations < 1:
            raise InputError(
                "bad_iterations", f"Routing needs 1 or more iterations, not {iterations}."
            )
        # Unlike capture, this leaves the random state alone: another thread may be training.
        module = unwrapped(self.module)
        traces = traces_of(module, Inputs.of(module, self.prepared(images)))
        n = chosen([each.layer for each in traces], -1 if self.layer is None else self.layer)
        (trace,) = described([with_names(traces[n], self.names)], Inputs.of(module, images))
        kept: dict[str, Any] = {name: each[:, :iterations] for name, each in trace.steps.items()}
        return replace(trace, **kept)

    @cached_property
    def sample(self) -> Trace:
        """The trace of a drawn 7. It shows that capture works, and what the module's sizes are."""
        seven = render_strokes([[(0, 0), (10, 0), (4, 14)]])[None]
        return self.trace(nn.functional.interpolate(seven, self.image_size, mode="bilinear"))

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.sample.class_names

    @property
    def iterations(self) -> int:
        return self.sample.iterations


def from_factory(name: str) -> tuple[CapturedNetwork, Iterable[object] | None]:
    """Import ``package.module:factory`` and call it. This runs code: never take it from a page.

    The factory returns a module, or a CapturedNetwork if the defaults do not suit it. For a
    diagnosis, it may return a pair of that and its batches.
    """
    if not names_code(name):
        raise InputError("bad_factory", f"{name!r} is not of the form package.module:factory.")
    factory = imported(name, "bad_factory")
    try:
        made = factory if isinstance(factory, nn.Module | CapturedNetwork) else factory()
    except Exception as error:
        raise failed("bad_factory", f"Calling {name} with no arguments failed", error) from error
    made, batches = made if isinstance(made, tuple) and len(made) == 2 else (made, None)
    if not isinstance(made, nn.Module | CapturedNetwork):
        raise InputError(
            "bad_factory", f"{name} must return a torch.nn.Module, not {type(made).__name__}."
        )
    return made if isinstance(made, CapturedNetwork) else CapturedNetwork(made), batches


def load_network(name: str) -> CapturedNetwork:
    """A factory's network, once it is known that one can draw on it."""
    network, _ = from_factory(name)
    try:
        _ = network.sample
    except InputError as error:
        if error.code not in ("choose_layer", "forward_failed"):
            raise
        advice = "The factory may return capsule_lab.CapturedNetwork(module, image_size, layer)."
        raise InputError(error.code, f"{error} {advice}") from error
    return network
