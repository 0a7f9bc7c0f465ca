"""What Home's sentence says of an iteration."""

import math

import pytest
import torch

from capsule_core import Trace, route
from dashboard.calls.trace import TraceCall
from dashboard.models.library import open_model
from dashboard.models.trace_numbers import numbers
from dashboard.models.wire import as_source
from tests.web.node import in_node

MODULES = "maths/trace.js maths/progress.js"
# Iteration 1: s = (1, 0), so v = (0.5, 0) and b = (0.5, 0). Iteration 2 starts from that.
VOTES = [[[1.0, 0], [0, 1]], [[1, 0], [0, -1]]]
C = 1 / (1 + math.exp(-0.5))


def of(votes, expression, excerpt=False):
    trace = Trace.of(route(torch.as_tensor(votes, dtype=torch.float32)[None], 2))
    body = f"const t = new Trace(numbers); return {expression}"
    return in_node(MODULES, body, numbers=numbers(trace, excerpt))


def test_progress_reports_the_growth_of_the_leader_and_who_backs_it():
    found = of(VOTES, "[0, 1].map((k) => ({...progress(t, k), ...backing(t, k, [0, 1], [0])}))")
    assert [(each["outcome"], each["count"]) for each in found] == [("first", 0), ("grew", 2)]
    grown = [found[1][name] for name in ("leader", "rival", "before", "length", "coupling")]
    assert grown == pytest.approx([0, 1, 0.5, (2 * C) ** 2 / (1 + (2 * C) ** 2), C], abs=1e-5)


def test_progress_names_the_output_that_lost_the_lead():
    # Output 0 starts ahead on ten weak votes. Output 1 has one strong vote, which routing doubles.
    later = of([[[0.32], [0]]] * 10 + [[[0], [3]]], "progress(t, 1)")
    assert (later["outcome"], later["leader"], later["rival"]) == ("overtook", 1, 0)


def test_progress_tells_a_steady_leader_from_a_shrinking_one():
    assert of([[[0.01], [0.005]]], "progress(t, 1).outcome") == "steady"
    # Output 0 leads with s = 5 + 1. Its one strong voter agrees more with output 1, and leaves.
    shrinking = of([*[[[0.002], [0]]] * 5000, [[2], [4.4]]], "progress(t, 1)")
    assert shrinking["outcome"] == "shrank"
    assert shrinking["before"] == pytest.approx(36 / 37, abs=1e-4)


def test_an_excerpt_that_holds_less_than_half_of_the_support_does_not_claim_half():
    votes = [[[0.001], [0]]] * 201
    assert [of(votes, "votersForHalf(t)", excerpt) for excerpt in (False, True)] == [101, None]


def test_both_digits_of_an_overlapping_pair_are_named():
    model = open_model("overlap")
    call = TraceCall(source={"pixels": as_source(model.survey.clear.images[0])}, excerpt=True)
    (reply,) = TraceCall.answer_all([call], model)
    found = in_node(MODULES, "return progress(new Trace(numbers), 2)", numbers=reply)
    labels = {int(model.survey.clear.labels[0]), int(model.survey.clear_partners[0])}
    assert (found["outcome"], {found["leader"], found["rival"]}) == ("two", labels)
