"""``lab.show``, which can be imported where the notebook extra is not installed."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from torch import nn
from torch.utils.data import DataLoader

from capsule_core import CapsNet, InputError, Routing
from capsule_core.model.poses.network import PoseNet
from capsule_core.own_network.batches import small_batches
from capsule_core.own_network.capturing.network import CapturedNetwork
from capsule_core.own_network.copying import unwrapped
from capsule_core.own_network.diagnosing import diagnose
from capsule_core.own_network.inputs import Vocabulary
from dashboard.hosts.diagnosis import MOST_INPUTS, Whole, is_whole

if TYPE_CHECKING:
    from dashboard.hosts.notebook import Widget


def show(
    subject: Routing | Whole | nn.Module | CapturedNetwork,
    examples: object = None,
    *,
    language: str | None = None,
    image_size: int = 28,
    layer: str | int | None = None,
    class_names: Iterable[object] | None = None,
    vocabulary: Vocabulary | None = None,
) -> "Widget":
    """A notebook widget: a trace to step through, a network to draw on, or a diagnosis.

    A network with ``examples``, a report, a history and a list of layers' traces each show a tree.
    It appears when it is a cell's last line, or is passed to ``display``. ``language`` is "en" or
    "zh", and by default the browser's. The other options are for a module of your own.
    """
    if not find_spec("anywidget"):
        raise ModuleNotFoundError(
            "lab.show needs anywidget, from the extra capsule-lab[notebook]. Run "
            "`pip install anywidget` and restart Jupyter. lab.save_html works without it.",
            name="anywidget",
        )
    from dashboard.hosts.notebook import LiveWidget, RecordedWidget, SceneWidget

    if examples is not None:
        module = unwrapped(subject)
        batches = examples if isinstance(examples, DataLoader) else [examples]
        first = small_batches(module, batches, MOST_INPUTS)
        report = diagnose(
            module, first, class_names=class_names, vocabulary=vocabulary, examples=MOST_INPUTS
        )
        return RecordedWidget(report, language)
    if isinstance(subject, nn.Module):
        subject = unwrapped(subject)
    if isinstance(subject, Routing) or is_whole(subject):
        return RecordedWidget(subject, language)
    if isinstance(subject, PoseNet):
        return SceneWidget(subject, language)
    if isinstance(subject, CapsNet | CapturedNetwork):
        return LiveWidget(subject, language)
    if not isinstance(subject, nn.Module):
        kind = type(subject).__name__
        raise InputError("bad_trace", f"Give a Trace, a network or a report, not {kind}.")
    try:
        return LiveWidget(
            CapturedNetwork(subject, image_size, layer, class_names=class_names), language
        )
    except InputError as error:
        if error.code != "forward_failed":
            raise
        advice = "If it does not read grey drawings, give it your inputs: lab.show(net, examples)."
        raise InputError(error.code, f"{error} {advice}") from error
