import copy
import random

import numpy as np
import pytest
import torch
from torch import nn

import capsule_lab as lab
from tests.own_network import networks
from tests.own_network.networks import NOTES, STYLES, Net, textbook

pytestmark = pytest.mark.filterwarnings("ignore:Implicit dimension")


def images(count):
    return torch.rand(count, 1, 8, 8, generator=torch.Generator().manual_seed(1))


def assert_own_numbers(trace, notes):
    for name, own in zip("csv", zip(*notes, strict=True), strict=True):
        torch.testing.assert_close(getattr(trace, name), torch.stack(own, 1), rtol=0, atol=0)


def refusal(*arguments, **options):
    with pytest.raises(lab.InputError) as raised:
        lab.capture(*arguments, **options)
    return raised.value


# 5 is also the number of outputs.
@pytest.mark.parametrize("batch", [1, 3, 5])
@pytest.mark.parametrize("style", STYLES)
def test_capture_gives_the_networks_own_numbers_and_check_names_their_mistakes(style, batch):
    routing, mistakes = STYLES[style]
    net = Net(routing)
    NOTES.clear()
    trace = lab.capture(net, images(batch))
    assert_own_numbers(trace, NOTES[: trace.iterations])
    assert len(NOTES) in (trace.iterations, 2 * trace.iterations)  # a second pass finds the batch
    net.digits.routing = textbook()
    net.eval()(images(batch))
    assert trace.u_hat.equal(net.digits.last_votes)
    assert trace.images.equal(images(batch))
    if batch > 1:
        assert [finding.code for finding in lab.check(trace)] == mistakes
    elif not mistakes:
        assert lab.check(trace) == []


@pytest.mark.parametrize("style", ["textbook", "classes first", "einsum", "dimensions first"])
@pytest.mark.parametrize(("outputs", "dimensions"), [(4, 4), (18, 18), (3, 18)])
def test_axes_of_equal_length_are_told_apart(style, outputs, dimensions):
    NOTES.clear()
    trace = lab.capture(Net(STYLES[style][0], outputs, dimensions), images(outputs))
    assert_own_numbers(trace, NOTES[:3])
    assert lab.check(trace) == []


def test_b_is_the_networks_own_learned_start():
    net = Net(networks.learned_start_before_the_loop)
    assert lab.capture(net, images(2)).b[1, 0].equal(net.digits.prior)


@pytest.mark.parametrize("style", ["textbook", "classes first", "class loop"])
def test_the_user_picks_one_of_two_routed_layers(style):
    net = Net(STYLES[style][0], hidden=7)
    assert "layer='hidden', layer='digits'" in str(refusal(net, images(2)))
    assert refusal(net, images(2), layer=2).code == "choose_layer"
    for layer, part in (("hidden", 0), (0, 0), ("digits", 1), (-1, 1)):
        NOTES.clear()
        trace = lab.capture(net, images(2), layer=layer)
        assert_own_numbers(trace, NOTES[3 * part : 3 * part + 3])


def test_the_module_its_gradients_and_the_random_state_stay_as_they_were():
    class Restless(Net):
        def forward(self, images):
            self.calls += 1
            self.log.append(random.random() + np.random.rand())
            self.decoder[0].bias.data = self.decoder[0].bias + torch.rand(())
            return super().forward(images.mul_(0.5))

    net, given = Restless(networks.b_kept_between_calls), images(3)
    net.calls, net.log = 0, []
    net.decoder.eval()
    net.digits.W.grad = torch.ones_like(net.digits.W)
    before = copy.deepcopy(net)
    states = torch.get_rng_state(), random.getstate(), np.random.get_state()[1:3]
    with pytest.warns(UserWarning, match=r"changes digits\.b.*kept between calls"):
        first, second = lab.capture(net, given), lab.capture(net, given)

    assert first.b.equal(second.b)
    assert not first.b[:, 0].any()
    torch.testing.assert_close(net.state_dict(), before.state_dict(), rtol=0, atol=0)
    assert [m.training for m in net.modules()] == [m.training for m in before.modules()]
    assert (net.calls, net.log, hasattr(net.digits, "last_votes")) == (0, [], False)
    assert [name for name, p in net.named_parameters() if p.grad is not None] == ["digits.W"]
    assert given.equal(images(3))
    assert torch.get_rng_state().equal(states[0])
    assert random.getstate() == states[1]
    np.testing.assert_equal(np.random.get_state()[1:3], states[2])


class NeedsLabels(Net):
    def forward(self, images, target):
        return super().forward(images, target.long())


def test_labels_are_passed_on_and_the_routing_is_found_without_them():
    net = NeedsLabels(textbook())
    assert len(lab.capture(net, images(2), torch.tensor([0, 1]))) == 2
    assert "None for target" in str(refusal(net, images(2)))

    class DecodesByLabel(Net):
        def forward(self, images, target):
            return super().forward(images)[1] * target

    with pytest.warns(UserWarning, match="failed after its routing.*None for target"):
        assert lab.capture(DecodesByLabel(textbook()), images(2)).iterations == 3


def test_a_squeeze_that_drops_a_batch_of_one_is_named():
    net = Net(lambda layer, u_hat: textbook()(layer, u_hat.squeeze()))
    with pytest.warns(UserWarning, match="batch of one"):
        trace = lab.capture(net, images(1))
    torch.testing.assert_close(trace.v, lab.capture(Net(textbook()), images(1)).v)


def test_a_failure_in_the_middle_of_routing_gives_no_trace():
    calls = iter([networks.squash] * 2)
    assert refusal(Net(textbook(lambda s: next(calls)(s))), images(2)).code == "forward_failed"


def test_nan_is_captured_and_named():
    net = Net(textbook())
    net.digits.W.data[:, 2] = 0
    assert [each.code for each in lab.check(lab.capture(net, images(2)))] == ["squash_nan_at_zero"]


@pytest.mark.parametrize("dtype", [torch.float64, torch.float16, torch.bfloat16])
def test_other_precisions_are_kept_and_pass(dtype):
    trace = lab.capture(Net(textbook()).to(dtype), images(2).numpy())
    assert (trace.v.dtype, lab.check(trace)) == (dtype, [])


class Attention(nn.Module):
    def forward(self, images):
        x = images[:, 0]
        x = (x @ x.mT).softmax(-1) @ x
        return (x.sum(-1, keepdim=True).softmax(1) * x).sum(1)


@pytest.mark.parametrize(
    "module", [Attention(), nn.Sequential(nn.Flatten(), nn.Linear(64, 3), nn.Softmax(1))]
)
def test_without_routing_capture_says_what_it_looked_for(module):
    error = refusal(module, images(2))
    assert error.code == "no_routing"
    assert "softmax" in str(error)
    assert "Trace.from_arrays" in str(error)


def test_a_coupling_for_each_dimension_is_refused_with_the_cause():
    def routing(layer, u_hat):
        b = torch.zeros_like(u_hat)
        for _ in range(3):
            v = networks.squash((b.softmax(2) * u_hat).sum(1))
            b = b + u_hat * v[:, None]
        return v

    assert "summed over the dimensions" in str(refusal(Net(routing), images(2)))


def test_our_own_network_is_captured_too(shipped):
    blank = torch.zeros(1, 1, 28, 28)
    assert lab.capture(shipped, blank).c.equal(shipped.trace(blank).c)
