"""A page as a notebook widget. web/hosts/notebook.js runs in it."""

import copy
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import anywidget
import torch
import traitlets
from torch import nn

from capsule_core import CapsNet, InputError, Routing
from capsule_core.formats.checkpoint import POSES, digits_named, shipped_models, weights_hash
from capsule_core.formats.survey import load_survey
from capsule_core.model.poses.network import PoseNet
from capsule_core.own_network.capturing.network import CapturedNetwork
from dashboard.calls import CALLS
from dashboard.calls.about import About
from dashboard.calls.call import Call, Reply, refusal
from dashboard.calls.own import answer_own
from dashboard.calls.scene import SceneCall
from dashboard.hosts.diagnosis import Whole, diagnosis
from dashboard.hosts.linking import page_parts, script
from dashboard.hosts.recording import recording
from dashboard.hosts.snapshot import Snapshot
from dashboard.models.library import Model, open_model
from dashboard.models.own_model import OwnModel
from dashboard.models.wire import to_frame
from dashboard.text import LANGUAGES

_ROOM = 4_000_000  # bytes, up to which W fills a recording


def _module(entry: str) -> str:
    # Loading waits for a view: anywidget drops messages to a module that took over 2 s to start.
    return script(entry) + "export default { render: async (view) => (await load()).render(view) };"


class Widget(anywidget.AnyWidget):
    _esm = _module("hosts/notebook.js")
    opening = traitlets.Bytes().tag(sync=True)  # a frame of wire.py, with all that it starts from

    def __init__(self, language: str | None, **subject: object) -> None:
        if language is not None and language not in LANGUAGES:
            known = " or ".join(map(repr, LANGUAGES))
            raise InputError("bad_language", f"The language is {known}, not {language!r}.")
        super().__init__(opening=to_frame(page_parts() | subject | {"language": language}))

    def __repr__(self) -> str:
        """What a notebook shows where it cannot run the widget."""
        return "Capsule Lab widget: run this cell to see it"


class RecordedWidget(Widget):
    """It holds all of its numbers, so it goes on working while the kernel is busy or gone."""

    def __init__(self, subject: Routing | Whole, language: str | None) -> None:
        if isinstance(subject, Routing):
            super().__init__(language, recording=recording(subject, _ROOM))
        else:
            super().__init__(language, diagnosis=diagnosis(subject))


class LiveWidget(Widget):
    """The kernel answers the app's calls, from a copy of the network.

    JupyterLab may run the handler on another thread while a cell trains the original.
    """

    def __init__(self, network: CapsNet | CapturedNetwork, language: str | None) -> None:
        self._snapshot = Snapshot(network if isinstance(network, CapsNet) else network.module)
        self._wrap = None if isinstance(network, CapsNet) else network.alike()
        super().__init__(language, model=self._answer(About()))
        self.on_msg(self._receive)

    def _answer(self, call: Call) -> Reply:
        model = _model_of(self._snapshot, self._wrap)
        return answer_own(call, model) if isinstance(model, OwnModel) else call.answer(model)

    @torch.no_grad()
    def _receive(self, _: object, message: dict[str, Any], files: Sequence[memoryview]) -> None:
        try:
            request = message["request"] | ({"file": bytes(files[0])} if files else {})
            outcome = {"reply": self._answer(CALLS[message["call"]].model_validate(request))}
        except Exception as error:
            outcome = refusal(error)
        self.send(message["id"], [to_frame(outcome)])


class SceneWidget(LiveWidget):
    """The Scenes page, on a copy of the user's network of poses and with the symbols it knows."""

    _esm = _module("hosts/notebook-scenes.js")

    def __init__(self, network: PoseNet, language: str | None) -> None:
        self._poses = copy.deepcopy(network).to("cpu", torch.float32).eval()
        Widget.__init__(self, language, model={"name": POSES, "hash": "", "models": []})
        self.on_msg(self._receive)

    def _answer(self, call: Call) -> Reply:
        if isinstance(call, SceneCall):
            return call.read_by(self._poses)
        return call.answer(open_model(call.model))  # the CNN beside it


@lru_cache(maxsize=2)  # only the widgets that were last used have their networks in memory
def _model_of(
    snapshot: Snapshot, wrap: Callable[[nn.Module], CapturedNetwork] | None
) -> Model | OwnModel:
    network = snapshot.module()
    if wrap:
        return OwnModel(type(network).__name__, wrap(network))
    assert isinstance(network, CapsNet)
    network = network.to("cpu", torch.float32)
    digest = weights_hash(network)
    for name, path in shipped_models().items():
        if survey := load_survey(path, digest):  # shipped weights bring their samples along
            return Model(name, network, digest, path, survey, digits_named(path))
    return Model(type(network).__name__, network, digest)
