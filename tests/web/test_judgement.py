"""The judgement of a trace, on votes that are small enough to follow by hand."""

from dataclasses import replace

import pytest
import torch

from capsule_core import Trace, route
from capsule_core.routing.rules import dynamic
from dashboard.models.trace_numbers import numbers
from tests.web.node import in_node

MODULES = "maths/trace.js maths/judgement.js maths/board.js"
NONE = [0, 0]


def routed(votes, iterations=3, rule="dynamic", **fields):
    u_hat = torch.as_tensor(votes, dtype=torch.float32)[None]
    return replace(Trace.of(route(u_hat, iterations, rule)), **fields)


def of_each(expression, *traces):
    """`t` is each trace in turn, `now` its last judgement, and `first` that of the first trace."""
    body = f"""const traces = all.map((each) => new Trace(each));
    return traces.map((t) => ((now, first) => {expression})(judge(t), judge(traces[0])))"""
    return in_node(MODULES, body, all=[numbers(trace) for trace in traces])


VERDICTS = "t.voters.map((i) => now.verdict(i, 0))"


def test_a_vote_agrees_by_the_others_and_not_by_its_own_length():
    long_outlier = routed([[[1, 0], NONE]] * 3 + [[[0, 50], NONE]], 1)
    silent = routed(torch.zeros(2, 2, 3))
    scored = "[now.measure.score(t.inputs - 1, 0), now.verdict(t.inputs - 1, 0)]"
    assert of_each(scored, long_outlier, silent) == [[0, "no"]] * 2


def test_a_far_vote_that_points_the_right_way_agrees_by_angle_but_not_by_density_or_distance():
    ring = [[2, 0], [0.6, 1.9], [-1.6, 1.2], [-1.6, -1.2], [0.6, -1.9]]
    cluster = [[0.6, 0.1], [0.1, 0.6], [0.6, 0.6], [0.1, 0.1], [3, 3]]
    votes = [[own, other] for own, other in zip(cluster, ring, strict=True)]
    rules = ("dynamic", "em", replace(dynamic.RULE, measure="distance"))
    by_angle, *others = of_each(VERDICTS, *(routed(votes, 1, rule) for rule in rules))
    assert by_angle[-1] == "yes"
    assert [(each[2], each[-1]) for each in others] == [("yes", "no")] * 2


def test_votes_that_are_all_alike_for_every_class_are_no_agreement_under_em():
    assert of_each(VERDICTS, routed(torch.zeros(3, 4, 2), rule="em")) == [["no"] * 3]


def test_short_votes_are_told_from_votes_that_cancel():
    cases = {
        "agree": [[1, 0]] * 4,
        "short": [[0.1, 0]] * 4,
        "cancel": [[1, 0], [-1, 0], [0, 1], [0, -1]],
        "differ": [[3, 0], [0, 3]],
    }
    traces = (routed([[vote, NONE] for vote in votes]) for votes in cases.values())
    assert of_each("now.accord(t.voters, 0)", *traces) == [*cases]


def test_the_answer_is_one_output_or_two_and_a_hidden_layer_has_none():
    votes = [[[3, 0], [2, 0], NONE]] * 2 + [[NONE, [2, 0], NONE]]
    traces = routed(votes, 1), routed(votes, 1, answers=2), routed(votes, 1, hidden=True)
    assert of_each("[now.answer, [0, 1, 2].map((j) => now.standing(j))]", *traces) == [
        [[0], ["narrowly", None, None]],
        [[0, 1], ["wins", "wins", None]],
        [[], ["longest", None, None]],
    ]


def test_two_digits_that_swap_places_are_the_same_answer():
    lengths = ([3, 2, 1], [2, 3, 1], [3, 1, 2])
    traces = (routed([[[each] for each in row]], 1, answers=2) for row in lengths)
    assert of_each("now.changedAnswer(first)", *traces) == [False, False, True]


def test_a_changed_voter_is_voted_out_only_if_it_disagrees_and_loses_its_share():
    changed = {"fits": [1, 0.2], "outvoted": [-1, 0], "weakened": [0.3, 1], "unmoved": [1, 2.5]}
    traces = (routed([[[1, 0], NONE]] * 5 + [[vote, NONE]]) for vote in changed.values())
    assert of_each("now.fate(first, [5], 0)", *traces) == [*changed]


@pytest.mark.parametrize(
    ("votes", "said"),
    [
        ([[[1, 0], [0, 1]], [[1, 0], [0, -1]]], "winner.widens rival.cancel"),
        ([[[0.1, 0], NONE]] * 2, "no_winner winner.short rival.differ"),
        ([[[3, 0], NONE]] * 3 + [[NONE, [1, 0]]] * 2, "winner.widens rival.differ torn"),
        ([[[3, 0], NONE]] * 3 + [[NONE, [2.9, 0]]] * 3, "tie winner.differ rival.differ torn"),
        ([[[2, 0], [1.2, 0]]] * 3, "winner.widens rival.agree"),
        (
            [[[0], [0.32]]] * 10 + [[[3], [0]]],
            "overtook winner.differ rival.agree torn not_ticks_alone",
        ),
    ],
)
def test_what_is_said_of_two_outputs_follows_their_numbers(votes, said):
    board = "{trace: t, sound: t, voters: t.voters, outputs: [0, 1]}"
    keys = f"[0, 1].map((k) => claimsOf({board}, k).map(([key]) => key).join(' '))"
    assert of_each(keys, routed(votes, 2)) == [["even", said]]
