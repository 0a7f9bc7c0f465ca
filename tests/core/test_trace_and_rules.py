import copy
import pickle
import sys
from dataclasses import replace

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from capsule_core import CapsNet, InputError, Routing, Trace, route
from capsule_core.model import what_if
from capsule_core.model.config import PARTS
from capsule_core.routing import rules
from capsule_core.routing.rule import shipped_rules
from tests.core.small_networks import ODD, SMALL, images, network

SMALL_PARTS = replace(PARTS, conv_channels=4, part_channels=6, decoder_widths=(8,))
VOTES = torch.randn(2, 5, 3, 4, generator=torch.Generator().manual_seed(0))


def test_a_trace_knows_its_names_rule_image_weights_and_windows():
    model, x = network(ODD), images(3, 15)
    trace = model.trace(x)
    assert (trace.class_names, trace.rule.name) == (tuple("abcdefg"), "dynamic")
    assert trace.images.equal(x) and trace.W.equal(model.W)
    assert trace.windows.place(49) == (1, 4, 4, 8, 8) and trace.windows.size == 7


def test_one_example_of_a_trace_keeps_its_batch_axis():
    trace = network().trace(images(3))
    for example in (trace[2], trace[-1], [*trace][2], trace[2:]):
        assert len(example) == 1
        for name in ("u_hat", "b", "c", "s", "v", "agreement", "u", "images", "lengths"):
            assert getattr(example, name).equal(getattr(trace, name)[2:])
    with pytest.raises(IndexError):
        trace[3]


def test_later_training_and_a_reused_batch_leave_a_trace_as_it_was():
    model, x = network(), images(1)
    trace = model.trace(x)
    model.W.data.zero_()
    x.zero_()
    assert trace.W.any() and trace.images.any()


def test_the_released_constructors_still_take_their_positions():
    r = route(VOTES)
    quantities = (r.u_hat, r.b, r.c, r.s, r.v, r.agreement)
    assert Routing(*quantities).lengths.equal(r.lengths)
    assert Trace(*quantities, VOTES[:, :, 0]).u.equal(VOTES[:, :, 0])
    assert Trace(u=VOTES[:, :, 0], **vars(r)).class_names == ("0", "1", "2")


def test_a_traces_repr_is_a_short_summary_whatever_its_size():
    model = network(class_names=tuple(letter * 500 for letter in "\0猫c"))
    trace = what_if.silenced(model.trace(images(50)), range(60))
    assert len(repr(trace)) < 600 and len(repr(route(VOTES))) < 600
    assert "50 × 72 × 3 × 16" in repr(trace) and "silenced: 60" in repr(trace)


def test_with_no_routing_every_iteration_is_the_first():
    off, first = route(VOTES, 4, rule="none"), route(VOTES, 1)
    assert off.rule.name == "none" and not off.b.any()
    assert off.v.equal(first.v.expand(-1, 4, -1, -1))
    assert_close(off.c, torch.full((2, 4, 5, 3), 1 / 3))


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("rule", shipped_rules())
@pytest.mark.parametrize("config", [SMALL, SMALL_PARTS], ids=["paper", "parts"])
def test_every_path_through_a_network_follows_its_rule(config, rule, count):
    torch.manual_seed(0)
    model, x = CapsNet(replace(config, rule=rule)).double(), images(count)
    expected = route(model.votes(model.encode(x.double())), 3, rule).v[:, -1]
    for v in (model(x), model.plain(x), model.trace(x).v[:, -1]):
        assert_close(v, expected)


def test_an_unknown_rule_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="dynamic"):
        route(VOTES, rule="loudest")
    with pytest.raises(InputError, match="dynamic"):
        replace(SMALL, rule=["none"])


def test_a_new_rule_is_one_file(tmp_path, monkeypatch, request):
    (tmp_path / "doubled.py").write_text(
        "from capsule_core import Rule\n"
        "from capsule_core.routing.rules import dynamic\n"
        "RULE = Rule('doubled', lambda u_hat, r: dynamic.iterate(2 * u_hat, r), dynamic.LINES)\n"
    )
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path)])
    request.addfinalizer(lambda: sys.modules.pop("capsule_core.routing.rules.doubled"))
    request.addfinalizer(shipped_rules.cache_clear)
    shipped_rules.cache_clear()
    model, x = network(rule="doubled"), images(2)
    assert_close(model(x), route(2 * model.trace(x).u_hat).v[:, -1])


@pytest.mark.parametrize("count", [1, 8])
@pytest.mark.parametrize("call", ["__call__", "trace", "primary_capsules", "plain"])
@pytest.mark.parametrize("layer", ["conv1", "primary"])
def test_a_forward_hook_fires_once_with_its_layers_own_output(layer, call, count):
    model, x, seen = network(), images(count), []
    expected = {"conv1": model.conv1(x), "primary": model.primary(model.conv1(x).relu())}[layer]
    getattr(model, layer).register_forward_hook(lambda _, __, output: seen.append(output))
    getattr(model, call)(x)
    assert len(seen) == 1
    assert_close(seen[0], expected)


def test_a_hook_can_replace_an_output_until_it_is_removed():
    model, x = network(), images(8)
    with model.primary.register_forward_hook(lambda _, __, output: 0 * output):
        assert not model(x).any()
    assert model._fast_convolutions(x, model.conv1, model.primary) is not None


def test_global_and_backward_hooks_and_wrapped_layers_are_called_too():
    model, x, seen = network(), images(8), []
    with nn.modules.module.register_module_forward_hook(lambda layer, *_: seen.append(layer)):
        model(x)
    assert model.conv1 in seen and model.primary in seen
    with model.primary.register_full_backward_hook(lambda *_: seen.append("backward")):
        model(x).sum().backward()
    assert seen[-1] == "backward"
    model.primary = nn.Sequential(model.primary, nn.Threshold(1e9, 0))
    assert not model(x).any()


def test_a_model_and_a_trace_can_be_copied_and_pickled():
    model, x = network(rule="none"), images(1)
    assert_close(copy.deepcopy(model)(x), model(x))
    assert pickle.loads(pickle.dumps(model.trace(x))).rule == model.rule


@pytest.mark.parametrize("config", [SMALL, SMALL_PARTS], ids=["paper", "parts"])
def test_a_voter_sees_its_stated_window_and_nothing_else(config):
    model = CapsNet(config).double()
    windows, x = model.windows, images(1).double()
    by_cell = model.encode(windows.cut(x).transpose(0, 1))  # (cells, types, K)
    assert_close(by_cell.transpose(0, 1).flatten(0, 1), model.primary_capsules(x)[0])


def test_in_a_network_of_parts_blank_paper_casts_no_vote_and_length_is_not_drawn():
    model, x = CapsNet(SMALL_PARTS), images(1)
    x[..., :12, :12] = 0
    trace = model.trace(x)
    assert (len(model.windows), model.windows.size) == (25, 12)
    assert not trace.u_hat[0, 0].any() and trace.u_hat[0, 1].any()
    assert_close(model.decode(trace.v[:, -1] / 7), model.decode(trace.v[:, -1]))


def test_a_silenced_trace_says_so_and_is_routed_without_those_votes():
    trace = Trace.of(route(VOTES))
    changed = what_if.silenced(what_if.silenced(trace, [3]), [1])
    assert changed.changes.silenced == (1, 3) and trace.u_hat.equal(VOTES)
    assert_close(changed.v, route(VOTES[:, [0, 2, 4]]).v)


def test_a_wrong_part_changes_the_vote_of_its_voter_alone():
    model, own, other = network(), images(2), images(2, seed=1)
    trace, voter = model.trace(own), 36 + 8
    changed = what_if.misled(model, trace, [voter], model.windows.cut(other)[:, [8]])
    expected = trace.u_hat.clone()
    expected[:, voter] = model.trace(other).u_hat[:, voter]
    assert_close(changed.u_hat, expected, atol=1e-4, rtol=0)
    assert changed.changes.misled == (voter,) and changed.images.equal(own)
