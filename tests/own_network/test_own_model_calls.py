import sys

import numpy as np
import pytest
import torch

import capsule_lab as lab
from dashboard.calls import CALLS
from dashboard.calls.own import answer_own
from dashboard.hosts.recording import recording
from dashboard.models.library import open_model
from dashboard.models.own_model import OwnModel, own_model
from dashboard.models.wire import to_frame
from tests.app.frames import from_frame
from tests.own_network.networks import STYLES, Net

SOURCE = {"strokes": [[[280, 260], [720, 240], [440, 800]]]}


def ask(style, call, **request):
    model = OwnModel("Net", lab.CapturedNetwork(Net(STYLES[style][0]), 8))
    return from_frame(to_frame(answer_own(CALLS[call].model_validate(request), model)))


def codes(reply):
    return [each["code"] for each in reply["findings"]]


@pytest.mark.parametrize("style", ["textbook", "misprint", "shared b", "softmax without dim"])
@pytest.mark.filterwarnings("ignore:Implicit dimension")
def test_one_drawing_gets_the_findings_that_a_batch_would(style):
    assert codes(ask(style, "trace", source=SOURCE)) == STYLES[style][1]


def test_each_example_of_a_recording_keeps_a_mistake_of_its_batch():
    trace = lab.capture(Net(STYLES["shared b"][0]), torch.rand(2, 1, 8, 8))
    examples = from_frame(to_frame(recording(trace, 0)))["examples"]
    assert [codes(each) for each in examples] == [["b_shared_across_batch"]] * 2


def test_fewer_iterations_are_its_own_and_more_are_said_to_be_ours():
    fewer, more = (ask("softmax over inputs", "trace", source=SOURCE, iterations=r) for r in (2, 5))
    np.testing.assert_allclose(fewer["c"].sum(axis=1), np.ones((2, 5)), atol=1e-5)
    assert (codes(fewer), len(more["c"]), more["given"]) == (["softmax_over_inputs"], 5, [])


def test_it_is_not_asked_to_decode():
    with pytest.raises(lab.InputError, match="Only the routing"):
        ask("textbook", "decode", vectors=[[0.1] * 6], outputs=[0])


def test_a_page_cannot_name_a_factory(tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("def build(): ...")
    monkeypatch.syspath_prepend(tmp_path)
    assert own_model("planted:build") is None
    with pytest.raises(lab.InputError, match="no model named"):
        open_model("planted:build")
    assert "planted" not in sys.modules


def test_show_says_at_once_that_a_module_has_no_routing():
    with pytest.raises(lab.InputError, match="from_arrays"):
        lab.show(torch.nn.Conv2d(1, 2, 3))
