"""``lab.show``, which can be imported where the notebook extra is not installed."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from torch import nn

from capsule_core import CapsNet, InputError, Routing
from capsule_core.model.poses.network import PoseNet
from capsule_core.own_network.capturing.network import CapturedNetwork

if TYPE_CHECKING:
    from dashboard.hosts.notebook import Widget


def show(
    subject: Routing | nn.Module | CapturedNetwork,
    *,
    language: str | None = None,
    image_size: int = 28,
    layer: str | int | None = None,
) -> "Widget":
    """A notebook widget: a trace to step through, or a network to draw on.

    It appears when it is a cell's last line, or is passed to ``display``. ``language`` is "en" or
    "zh", and by default the browser's. ``image_size`` and ``layer`` are for a module of your own.
    """
    if not find_spec("anywidget"):
        raise ModuleNotFoundError(
            "lab.show needs anywidget, from the extra capsule-lab[notebook]. Run "
            "`pip install anywidget` and restart Jupyter. lab.save_html works without it.",
            name="anywidget",
        )
    from dashboard.hosts.notebook import LiveWidget, SceneWidget, TraceWidget

    if isinstance(subject, Routing):
        return TraceWidget(subject, language)
    if isinstance(subject, PoseNet):
        return SceneWidget(subject, language)
    if isinstance(subject, CapsNet | CapturedNetwork):
        return LiveWidget(subject, language)
    if isinstance(subject, nn.Module):
        return LiveWidget(CapturedNetwork(subject, image_size, layer), language)
    raise InputError("bad_trace", f"Give a Trace or a network, not {type(subject).__name__}.")
