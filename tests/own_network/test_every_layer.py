"""Networks that are not the paper's: several layers, other rules, and any input."""

import pytest
import torch
from torch import nn

import capsule_lab as lab
from tests.own_network import other_networks as other
from tests.own_network.networks import STYLES, Net
from tests.own_network.other_networks import RULES, SENTENCES, WORDS, Colour, Text, pictures


def codes(trace):
    return [each.code for each in lab.check(trace)]


def test_each_layers_outputs_are_the_next_ones_voters():
    net, images = Colour(), pictures(3)
    parts, classes = lab.capture_layers(net, images, class_names="abcde")
    assert [(x.layer, x.hidden) for x in (parts, classes)] == [("parts", True), ("classes", False)]
    assert parts.u.equal(other.cells(net.conv(images)))
    assert classes.u.equal(parts.v[:, -1])
    assert classes.lengths[:, -1].equal(net(images))
    assert (parts.class_names[4], classes.class_names[4]) == ("#4", "e")
    assert parts.images.equal(images)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.filterwarnings("ignore:Implicit dimension")
def test_u_is_found_however_the_routing_is_written(style):
    net, images = Net(STYLES[style][0]).eval(), torch.rand(3, 1, 8, 8)
    u = lab.squash(net.features(images).view(3, -1, 4) + 0.01)
    torch.testing.assert_close(lab.capture(net, images).u, u)


def test_votes_that_are_never_formed_are_found():
    class Frugal(other.Caps):
        def forward(self, u):
            b = torch.zeros(len(u), *self.W.shape[:2])
            for _ in range(3):
                v = lab.squash(torch.einsum("bij,ijdk,bik->bjd", b.softmax(2), self.W, u))
                b = b + torch.einsum("ijdk,bik,bjd->bij", self.W, u, v)
            return v

    net, u = Frugal(6, 3, 4, 5), torch.randn(2, 6, 4)
    trace = lab.capture(net, u)
    assert (trace.u.equal(u), trace.v[:, -1].equal(net(u)), codes(trace)) == (True, True, [])


def test_a_layer_that_feeds_a_linear_head_is_hidden_too():
    assert lab.capture(Colour(head=3), pictures(2), layer=-1).hidden


@pytest.mark.parametrize("scale", [0.3, 1, 3])
@pytest.mark.parametrize("rule", RULES)
def test_another_rule_is_named_and_gets_no_advice(rule, scale):
    route, words = RULES[rule]
    net = Colour(route, scale)
    first, last = lab.capture_layers(net, pictures(3))
    torch.testing.assert_close(last.lengths[:, -1], net(pictures(3)))
    assert codes(first) == ["other_rule"]
    assert words in lab.check(first)[0].message
    assert "should" not in lab.check(first)[0].message
    assert codes(last) == ["other_rule"] or scale < 1  # its s may be too short to show the rule


@pytest.mark.parametrize("rule", ["attention", "k-means", "scaled distance"])
def test_another_rule_is_known_from_its_numbers_alone(rule, tmp_path):
    trace = lab.capture(Colour(RULES[rule][0]), pictures(3), layer=0)
    arrays = lab.Trace.from_arrays(trace.u_hat, b=trace.b, c=trace.c, s=trace.s, v=trace.v)
    lab.save_trace(trace, tmp_path / "t.npz")
    for each in (arrays, lab.load_trace(tmp_path / "t.npz")):
        assert lab.check(each)[0].message == lab.check(trace)[0].message


@pytest.mark.parametrize("batch", [1, 2, 5])
def test_em_is_captured_place_by_place_with_its_activations_as_lengths(batch):
    net = other.Em()
    parts, classes = lab.capture_layers(net, pictures(batch))
    assert (parts.u_hat.shape, parts.u.shape) == ((4 * batch, 8, 6, 4), (4 * batch, 8, 4))
    torch.testing.assert_close(classes.lengths[:, -1], net(pictures(batch)))
    torch.testing.assert_close(classes.c.sum(dim=-1), torch.ones(batch, 3, 24))
    assert (codes(parts), codes(classes)) == (["other_rule"], ["other_rule"])
    assert "weighted mean" in lab.check(parts)[0].message
    assert (parts.hidden, classes.hidden) == (True, False)


def test_self_routing_is_captured():
    (trace,) = lab.capture_layers(other.SelfRouting(), pictures(3))
    assert (trace.u_hat.shape, trace.hidden, codes(trace)) == ((6, 9, 7, 6), True, ["other_rule"])


@pytest.mark.parametrize("batch", [1, 3, 4])
def test_a_convolutional_layer_is_an_example_at_each_place(batch):
    local, classes = lab.capture_layers(other.Convolutional(), pictures(batch))
    assert (local.u_hat.shape, local.u.shape) == ((12 * batch, 3, 5, 6), (12 * batch, 3, 4))
    last = local.of_input(-1)
    assert last.v[:, -1].transpose(0, 1).flatten(0, 1).equal(classes.u[-1])
    assert last.images[5].equal(pictures(batch)[-1])
    assert codes(local) == codes(classes) == []


@pytest.mark.parametrize("mask", other.MASKS)
def test_a_mask_is_no_fault_and_hides_none(mask):
    assert codes(lab.capture(Text(mask), SENTENCES)) == []
    assert codes(lab.capture(Text(mask, axis=1), SENTENCES)) == ["softmax_over_inputs"]


@pytest.mark.parametrize(
    "given", [SENTENCES, (SENTENCES, SENTENCES > 0), {"real": SENTENCES > 0, "tokens": SENTENCES}]
)
def test_words_name_the_voters_however_forward_is_given_them(given):
    trace = lab.capture(Text(), given, vocabulary=WORDS)
    assert trace.voter_names[1][:4] == trace.tokens[1][:4] == ("a", "dog", "ran", "·")
    assert not trace.c[1, :, 3:].any()


def test_a_signal_is_kept_as_one():
    class Listener(nn.Module):
        def __init__(self):
            super().__init__()
            self.conv, self.classes = nn.Conv1d(2, 4, 10, stride=10), other.Caps(5, 3, 4, 6)

        def forward(self, batch):
            return self.classes(lab.squash(self.conv(batch["sound"]).mT))

    sound = torch.randn(2, 2, 50)
    assert lab.capture(Listener(), {"sound": sound}).signals.equal(sound)


def never_compiles(graph, _):
    raise AssertionError("capture compiled the network")


def compiled_in_place(net):
    net.compile(backend=never_compiles)
    return net


@pytest.mark.parametrize(
    "wrap",
    [
        nn.DataParallel,
        lambda net: torch.compile(nn.DataParallel(net), backend=never_compiles),
        compiled_in_place,
        lambda _: Colour(torch.compile(other.dynamic, backend=never_compiles)),
    ],
)
def test_wrappers_are_seen_through(wrap):
    traces = lab.capture_layers(wrap(Colour()), pictures(2))
    assert [each.layer for each in traces] == ["parts", "classes"]
    assert traces[1].lengths[:, -1].equal(Colour()(pictures(2)))


def test_a_hidden_layer_is_measured_by_the_networks_own_answers():
    net, images = Colour(scale=2), pictures(30)
    batches = [(images, net(images).argmax(dim=1))]
    assert lab.measure_routing(net, batches).accuracy[-1] == 1
    hidden = lab.measure_routing(net, batches, layer="parts").accuracy
    for t in range(3):
        net.parts.route = lambda votes, t=t: other.dynamic(votes, t + 1)
        assert hidden[t] == pytest.approx((net(images).argmax(1) == batches[0][1]).float().mean())
    assert hidden[0] < 1
