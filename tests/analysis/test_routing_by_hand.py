"""Two voters and two outputs. Both vote (1, 0) for output 0; for output 1 they cancel."""

import math

import pytest
import torch
from torch.testing import assert_close

from capsule_core import CapsNetConfig, route
from capsule_core.analysis import places, single, what_if
from capsule_core.analysis.pair import pair
from capsule_core.analysis.plane import vote_plane
from capsule_core.analysis.procedure import Moment, changes, logit_history, moment
from capsule_core.analysis.progress import entropy, progress
from capsule_core.analysis.voters import contributions, ranked_outputs, share, strongest

VOTES = torch.tensor([[[1.0, 0], [0, 1]], [[1, 0], [0, -1]]])
# Iteration 1: s = (1, 0), so v = (0.5, 0) and b = (0.5, 0). Iteration 2 starts from that.
C = 1 / (1 + math.exp(-0.5))
LENGTH = (2 * C) ** 2 / (1 + (2 * C) ** 2)


def routed(votes=VOTES, iterations=2):
    return single(route(torch.as_tensor(votes, dtype=torch.float32)[None], iterations))


def test_contributions_are_signed_and_sum_to_the_length_of_s():
    # s = ½(6, 8) + ½(0, 0) + ½(-3, -4) = (1.5, 2), of length 2.5.
    routing = routed([[[6, 8], [0, 0]], [[0, 0], [0, 0]], [[-3, -4], [0, 0]]], 1)
    assert contributions(routing).tolist() == [
        pytest.approx(row) for row in ([5, 0], [0, 0], [-2.5, 0])
    ]
    assert strongest(routing).tolist() == [0, 2, 1]
    assert share(routing, torch.tensor([0]), 0) == pytest.approx(2)
    assert share(routing, torch.tensor([0]), 1) == 0


def test_contributions_sum_to_the_length_of_s_in_every_iteration():
    routing = routed(torch.randn(30, 4, 6, generator=torch.Generator().manual_seed(0)), 4)
    for k in range(4):
        assert_close(contributions(routing, k).sum(dim=0), routing.s[k].norm(dim=-1))


def test_progress_reports_the_growth_of_the_leader():
    first, second = progress(routed(), 0), progress(routed(), 1)
    assert (first.outcome, first.coupling, first.length) == ("even", 0.5, 0.5)
    assert (second.outcome, second.leader, second.rival, second.converts) == ("grew", 0, 1, 2)
    assert (second.length_before, second.length) == pytest.approx((0.5, LENGTH))
    assert second.coupling == pytest.approx(C)


def test_progress_names_the_output_that_lost_the_lead():
    # Output 0 starts ahead on ten weak votes. Output 1 has one strong vote, which routing doubles.
    routing = routed([[[0.32], [0]]] * 10 + [[[0], [3]]])
    assert ranked_outputs(routing, 0) == [0, 1]
    later = progress(routing, 1)
    assert (later.outcome, later.leader, later.rival) == ("overtook", 1, 0)


def test_progress_tells_a_steady_leader_from_a_shrinking_one():
    assert progress(routed([[[0.01], [0.005]]]), 1).outcome == "steady"
    # Output 0 leads with s = 5 + 1. Its one strong voter agrees more with output 1, and leaves.
    shrinking = progress(routed([*[[[0.002], [0]]] * 5000, [[2], [4.4]]]), 1)
    assert (shrinking.outcome, shrinking.length_before) == (
        "shrank",
        pytest.approx(36 / 37, abs=1e-4),
    )


def test_entropy_is_in_bits():
    c = torch.tensor([[0.25] * 4, [0.5, 0.5, 0, 0], [1, 0, 0, 0]])
    assert entropy(c).tolist() == pytest.approx([2, 1, 0])


def test_each_line_assigns_one_variable():
    assert moment(0, 2) == moment(2, 2) == Moment(b=-1, c=-1, s=-1, v=-1)
    assert moment(0, 4) == Moment(b=-1, c=0, s=-1, v=-1)
    assert moment(1, 5) == Moment(b=0, c=1, s=1, v=0)
    assert moment(1, 6) == Moment(b=0, c=1, s=1, v=1)
    assert moment(1, 7) == Moment(b=1, c=1, s=1, v=1)


def test_the_logit_history_includes_the_last_update():
    history = logit_history(routed())
    assert history[:, 0, 0].tolist() == pytest.approx([0, 0.5, 0.5 + LENGTH])
    assert changes(history)[:, 0, 0].tolist() == pytest.approx([0, 0.5, LENGTH])


def test_a_pair_shows_its_softmax_and_its_dot_product():
    found = pair(routed(), 1, 0, 0)
    assert found.exponentials.tolist() == pytest.approx([math.exp(0.5), 1])
    assert (found.shift, found.total) == pytest.approx((0, math.exp(0.5) + 1))
    assert found.products.tolist() == pytest.approx([LENGTH, 0])
    assert found.agreement == pytest.approx(LENGTH)


def test_a_pair_with_huge_logits_stays_finite():
    found = pair(routed(VOTES * 500), 1, 0, 0)
    assert found.shift == pytest.approx(500, rel=1e-4)
    assert found.exponentials.tolist() == [1, 0]


def test_votes_are_plotted_along_v_and_along_their_main_spread():
    votes = [[[2, 0, 1], [0, 0, 0]], [[2, 0, -1], [0, 0, 0]], [[1, 0, 0], [0, 0, 0]]]
    routing = routed(votes, 3)
    plane = vote_plane(routing, 0)
    assert_close(plane.votes, torch.tensor([[2.0, 1], [2, -1], [1, 0]]))
    assert_close(plane.v, torch.stack([routing.lengths[:, 0], torch.zeros(3)], dim=1))


def test_votes_of_one_dimension_lie_on_the_first_axis():
    assert vote_plane(routed([[[2], [0]], [[-1], [0]]]), 0).votes.tolist() == [[2, 0], [-1, 0]]


def test_with_routing_off_the_couplings_stay_even():
    routing = single(what_if.even_routing(VOTES[None], 3))
    assert routing.c.unique().tolist() == [0.5]
    assert routing.lengths.tolist() == [[0.5, 0]] * 3
    assert routing.agreement[:, 0, 0].tolist() == [0.5] * 3  # measured, and not acted on
    assert not logit_history(routing, routed=False).any()


def test_silencing_a_voter_removes_its_vote():
    routing = routed(what_if.silence(VOTES, torch.tensor([False, True])), 1)
    assert routing.lengths[0].tolist() == pytest.approx([0.2, 0.2])  # ½ squashes to 0.25 / 1.25


def test_a_type_is_a_run_of_capsules_and_a_cell_is_one_of_each_type():
    config = CapsNetConfig()
    assert what_if.capsules_of(config, [2], []).nonzero().flatten().tolist() == [*range(72, 108)]
    assert what_if.capsules_of(config, [], [7]).nonzero().flatten().tolist() == [
        *range(7, 1152, 36)
    ]
    assert not what_if.capsules_of(config, [], []).any()


def test_untrained_weights_repeat_and_leave_the_random_state_alone():
    config = CapsNetConfig(conv_channels=2, primary_types=1, decoder_widths=(2,))
    state = torch.get_rng_state()
    assert what_if.untrained(config).W.equal(what_if.untrained(config).W)
    assert torch.get_rng_state().equal(state)


def test_a_capsule_number_gives_its_type_cell_and_window():
    config = CapsNetConfig()
    assert places.place(config, 3 * 36 + 2 * 6 + 5) == (3, 2, 5, 4, 10)
    assert places.by_position(config)[[0, 1, 32]].tolist() == [0, 36, 1]
    assert places.window_centres(config).tolist() == [8, 10, 12, 14, 16, 18]
