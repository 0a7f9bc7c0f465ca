from itertools import accumulate, combinations
from statistics import fmean, median_low

import pytest
import torch
from torch.nn.functional import cosine_similarity

from capsule_core.data.labelled import Labelled
from capsule_core.training.evaluation import Tally
from capsule_core.training.voting import VoteTally, voters_for_half
from tests.core.small_networks import ODD, images, network

DATA = Labelled((images(30, 15) * 255).byte(), torch.arange(30) % 6)


def scores_of(model, data=DATA, digits=1):
    votes = VoteTally(model, digits)
    tally = Tally(model, votes)
    for part in (data[:7], data[7:]):
        tally.add(part)
    return votes.scores


@torch.no_grad()
def test_the_measures_are_those_of_the_trace_worked_out_image_by_image():
    model, rows = network(ODD), []
    for trace, label in zip(model.trace(DATA.images), DATA.labels, strict=True):
        u_hat, c, v, image = trace.u_hat[0], trace.c[0, -1], trace.v[0, -1], trace.images[0]
        winner, runner_up = v.norm(dim=-1).topk(2).indices
        supports, voters = (c[:, winner] * (u_hat[:, winner] @ v[winner])).sort(descending=True)
        strong = u_hat[voters[:8]]
        drawn = model.decode(0.9 * strong / strong.norm(dim=-1, keepdim=True), winner.repeat(8))
        pairs = list(combinations(strong, 2))
        rows.append(
            (
                fmean(cosine_similarity(a[winner], b[winner], 0) for a, b in pairs),
                fmean(cosine_similarity(a[runner_up], b[runner_up], 0) for a, b in pairs),
                (drawn - image).square().sum() / 8,
                (DATA[DATA.labels == label].images.mean(dim=0) - image).square().sum(),
                trace.lengths[0, 0].argmax() != winner,
                next(n for n, s in enumerate(accumulate(supports), 1) if s >= supports.sum() / 2),
            )
        )
    *others, halves = zip(*rows, strict=True)
    scores = scores_of(model)
    assert 0 < scores.routing_changes_winner < 1
    assert scores.half_support_voters == median_low(halves)
    assert [
        scores.winner_cosine,
        scores.runner_up_cosine,
        scores.decoded_vote_error,
        scores.mean_image_error,
        scores.routing_changes_winner,
    ] == pytest.approx([fmean(each) for each in others], rel=1e-3)


def test_voters_that_pull_the_other_way_lower_the_support_to_be_halved():
    supports = torch.tensor([[1.0, 1, 1, 1, 1], [1, 9, 1, 1, 1], [2, 2, 2, 2, -4], [0, 0, 0, 0, 0]])
    assert voters_for_half(supports).tolist() == [3, 1, 1, 1]


def test_with_routing_off_no_winner_changes():
    assert scores_of(network(ODD, rule="none")).routing_changes_winner == 0


def test_an_answer_of_several_digits_does_not_change_with_their_order():
    assert scores_of(network(ODD), digits=ODD.classes).routing_changes_winner == 0


def test_a_single_voter_has_no_cosine():
    scores = scores_of(network(ODD, kernel_size=8, primary_types=1))
    assert (scores.winner_cosine, scores.half_support_voters) == (None, 1)
