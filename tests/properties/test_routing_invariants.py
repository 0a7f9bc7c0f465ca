"""What holds for any votes."""

import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from torch.testing import assert_close

from capsule_core import route, squash
from capsule_core.routing.fast_dynamic import last_iteration

numbers = st.floats(-3, 3).map(lambda number: round(number, 4))
votes = arrays("float64", array_shapes(min_dims=4, max_dims=4), elements=numbers).map(torch.tensor)
iterations = st.integers(1, 4)
generators = st.integers(0, 99).map(lambda seed: torch.Generator().manual_seed(seed))


@given(votes, iterations, st.sampled_from([1e-12, 1, 1e6]))
def test_each_input_shares_out_exactly_one_and_no_output_passes_length_one(u_hat, count, scale):
    routing = route((scale * u_hat).float(), count)
    assert (routing.c >= 0).all()
    assert_close(routing.c.sum(dim=-1), torch.ones(routing.c.shape[:-1]))
    assert (routing.lengths <= 1 + 1e-6).all()


@given(votes, iterations)
def test_b_starts_at_zero_and_gathers_the_agreements(u_hat, count):
    routing = route(u_hat, count)
    assert not routing.b[:, 0].any()
    assert_close(routing.b[:, 1:], routing.agreement.cumsum(dim=1)[:, :-1])
    assert_close(routing.c, routing.b.softmax(dim=-1))


@given(votes, iterations)
def test_more_iterations_leave_the_earlier_ones_alone(u_hat, count):
    assert route(u_hat, count + 1).v[:, :count].equal(route(u_hat, count).v)


@given(votes, iterations)
def test_images_of_a_batch_do_not_affect_each_other(u_hat, count):
    assert_close(route(u_hat, count).v[-1:], route(u_hat[-1:], count).v)


@given(votes, iterations, generators)
def test_the_order_of_inputs_and_of_outputs_means_nothing(u_hat, count, random):
    i, j = (torch.randperm(size, generator=random) for size in u_hat.shape[1:3])
    routing, shuffled = route(u_hat, count), route(u_hat[:, i][:, :, j], count)
    assert_close(shuffled.v, routing.v[:, :, j])
    assert_close(shuffled.c, routing.c[:, :, i][..., j])


@given(votes, iterations, generators)
def test_turning_the_votes_turns_the_outputs_and_keeps_the_couplings(u_hat, count, random):
    turn = torch.linalg.qr(torch.randn([u_hat.shape[-1]] * 2, generator=random).double()).Q
    routing, turned = route(u_hat, count), route(u_hat @ turn, count)
    assert_close(turned.v, routing.v @ turn)
    assert_close(turned.c, routing.c)


@given(votes)
def test_squash_keeps_the_direction_and_gives_the_papers_length(s):
    v, length = squash(s), s.norm(dim=-1, keepdim=True)
    assert_close(v.norm(dim=-1, keepdim=True), length**2 / (1 + length**2))
    assert_close(v * length, s * v.norm(dim=-1, keepdim=True))


@given(votes, iterations, st.integers(1, 6), generators)
def test_fast_routing_agrees_for_any_shape(W, count, batch, random):
    u = torch.randn(batch, len(W), W.shape[-1], generator=random).double()
    routing = route(torch.einsum("ijdk,bik->bijd", W, u), count)
    assert_close(last_iteration(u, W, count), (routing.v[:, -1], routing.c[:, -1]))
