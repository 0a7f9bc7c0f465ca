"""A widget's handler may run on another thread while a cell trains."""

import gc
import weakref

import pytest
import torch

import capsule_lab as lab
from capsule_core.model.network import seeded_network
from capsule_core.model.what_if import untrained
from dashboard.hosts.snapshot import Snapshot
from tests.app.frames import from_frame
from tests.own_network.networks import wrong_axis
from tests.own_network.other_networks import Colour, pictures

SMALL = lab.CapsNetConfig(conv_channels=4, primary_types=2)


def drawn_on(widget, **request):
    widget.send = lambda _, frames: replies.extend(frames)
    replies, source = [], {"strokes": [[[280, 260], [720, 240], [440, 800]]]}
    widget._receive(None, {"id": 1, "call": "trace", "request": {"source": source, **request}}, [])
    return from_frame(replies[0])["reply"]["v"]


@pytest.mark.parametrize(("make", "size"), [(wrong_axis, 8), (lambda: lab.CapsNet(SMALL), 28)])
def test_a_widget_neither_holds_nor_follows_the_live_module(make, size):
    net = make()
    widget = lab.show(net, image_size=size)
    before = drawn_on(widget)
    assert all(each.training for each in net.modules())
    for weight in net.parameters():
        weight.data.normal_()
    for _ in range(2):  # so that its own copy has to be read again
        assert (drawn_on(lab.show(net, image_size=size)) != before).any()
    alive = weakref.ref(net)
    del net, weight
    gc.collect()
    assert alive() is None
    assert (drawn_on(widget) == before).all()


def test_a_handler_never_sets_the_random_state(monkeypatch):
    widgets = lab.show(wrong_axis(), image_size=8), lab.show(lab.CapsNet(SMALL))
    seeded, state = seeded_network(SMALL, 0), torch.get_rng_state()
    for name in ("set_rng_state", "manual_seed", "random.fork_rng"):
        monkeypatch.setattr(f"torch.{name}", None)
    drawn_on(widgets[0])
    drawn_on(widgets[1], whatIf={"untrained": True})
    torch.testing.assert_close(untrained(SMALL).state_dict(), seeded.state_dict(), rtol=0, atol=0)
    assert torch.get_rng_state().equal(state)


def test_only_the_last_two_widgets_keep_their_weights_in_memory():
    def networks_in_memory():
        gc.collect()
        ours = (each for each in gc.get_objects() if type(each) is lab.CapsNet)
        return sum(each.config == config and each.W.numel() > 0 for each in ours)

    config = lab.CapsNetConfig(conv_channels=3, primary_types=1)
    widgets = [lab.show(lab.CapsNet(config)) for _ in range(5)]
    assert (len(widgets), networks_in_memory()) == (5, 2)


def test_the_same_weights_are_written_once():
    net = wrong_axis()
    assert Snapshot(net)._file is Snapshot(net)._file


def test_a_network_that_cannot_be_drawn_on_is_shown_with_its_own_inputs():
    with pytest.raises(lab.InputError, match=r"lab\.show\(net, examples\)"):
        lab.show(Colour())
    (report,) = from_frame(lab.show(Colour(), pictures(40)).opening)["diagnosis"]["reports"]
    assert (len(report["examples"]), len(report["examples"][0])) == (32, 2)
