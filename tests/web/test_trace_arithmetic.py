"""What the browser works out from a trace, by hand and against torch.

In VOTES, two voters both vote (1, 0) for output 0, and cancel for output 1.
"""

import csv
import io
import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from capsule_core import Line, Rule, Trace, render_strokes, route
from capsule_core.routing.rules import dynamic
from dashboard.models.trace_numbers import numbers
from dashboard.models.wire import Binary
from tests.conftest import ODD_NAMES
from tests.web.node import in_node

MODULES = """maths/trace.js maths/steps.js maths/arrows.js maths/support.js maths/gaussians.js
maths/tables.js ui/heatmap.js views/routing/heatmaps.js views/votes/gaussians.js backends/wire.js"""
VOTES = [[[1.0, 0], [0, 1]], [[1, 0], [0, -1]]]
# Iteration 1: s = (1, 0), so v = (0.5, 0) and b = (0.5, 0). Iteration 2 starts from that.
C = 1 / (1 + math.exp(-0.5))
LENGTH = (2 * C) ** 2 / (1 + (2 * C) ** 2)


def routed(votes=VOTES, iterations=2, rule="dynamic"):
    return Trace.of(route(torch.as_tensor(votes, dtype=torch.float32)[None], iterations, rule))


def of(trace, expression, excerpt=False):
    body = f"const t = new Trace(numbers); return {expression}"
    return in_node(MODULES, body, numbers=numbers(trace, excerpt))


def close(actual, expected, tolerance=1e-5):
    np.testing.assert_allclose(actual, expected, atol=tolerance)


@pytest.fixture(scope="module")
def seven(shipped):
    return shipped.trace(render_strokes([[(280, 260), (720, 240), (440, 800)]])[None])


@pytest.fixture(scope="module")
def noise():
    return routed(torch.randn(30, 4, 6, generator=torch.Generator().manual_seed(0)), 4)


def test_contributions_are_signed_and_rank_the_voters():
    # s = ½(6, 8) + ½(0, 0) + ½(-3, -4) = (1.5, 2), of length 2.5.
    trace = routed([[[6, 8], [0, 0]], [[0, 0], [0, 0]], [[-3, -4], [0, 0]]], 1)
    every = "t.voters.map(i => [0, 1].map(j => t.contribution(0, i, j)))"
    found = of(trace, f"[{every}, t.strongest, t.share([0], 0), t.share([0], 1)]")
    close(found[0], [[5, 0], [0, 0], [-2.5, 0]])
    assert found[1:] == [[0, 2, 1], pytest.approx(2), 0]


def test_agreements_and_contributions_are_torchs_in_every_iteration(noise):
    table = "t.v.map((_, k) => t.voters.map(i => t.names.map((_, j) => t.{}(k, i, j))))"
    agreement, contributions = of(
        noise, f"[{table.format('agreement')}, {table.format('contribution')}]"
    )
    close(agreement, noise.agreement[0])
    close(np.sum(contributions, axis=1), noise.s[0].norm(dim=-1))


def test_an_excerpt_is_small_and_says_what_the_whole_trace_says(seven):
    facts = "[t.strongest.slice(0, 40), t.lengths, t.share(t.strongest.slice(0, 40), 7)]"
    assert of(seven, "t.voters.length", excerpt=True) < 100
    assert of(seven, facts, excerpt=True) == of(seven, facts)


def test_entropy_is_in_bits():
    rows = "[[0.25, 0.25, 0.25, 0.25], [0.5, 0.5, 0, 0], [1, 0, 0, 0]]"
    assert of(routed(), f"{rows}.map(entropy)") == [2, 1, 0]


STEPS = """{}.map(([iteration, line]) => stepOf(t, {{iteration, line}}))
.map(({{b, c, s, v}}) => [b, c, s, v])"""


def test_each_line_assigns_one_variable():
    views = "[[null, null], [2, 2], [0, 4], [1, 5], [1, 6], [1, 7], [null, 6]]"
    assert of(routed(iterations=3), STEPS.format(views)) == [
        [0, -1, -1, -1],
        [0, -1, -1, -1],
        [0, 0, -1, -1],
        [1, 1, 1, 0],
        [1, 1, 1, 1],
        [2, 1, 1, 1],
        [2, 2, 2, 2],
    ]


def test_the_debugger_follows_a_rule_whose_lines_come_in_another_order():
    lines = (
        Line(1, "start", in_loop=False),
        Line(2, "score", assigns="b"),
        Line(3, "share", assigns="c"),
        Line(4, "rest"),
    )
    trace = routed(rule=Rule("mine", dynamic.iterate, lines))
    assert of(trace, STEPS.format("[[0, 2], [1, 2], [1, 4]]")) == [
        [0, -1, -1, -1],
        [1, 0, 0, 0],
        [1, 1, 1, 1],
    ]


def test_the_logits_include_the_last_update_unless_routing_is_off():
    history = "[false, true].map(on => heatmapData(t, 'type', on).b.history.map(b => b[0][0]))"
    close(of(routed(), history), [[0, 0.5, 0.5 + LENGTH], [0, 0.5, LENGTH]])
    assert not np.any(of(routed(rule="none"), "t.logits"))


@pytest.mark.parametrize("change", [False, True])
def test_a_heatmaps_scale_holds_every_step(noise, change):
    scale = of(noise, f"heatmapData(t, 'strongest', {str(change).lower()}).c.scale")
    c = noise.c[0]
    reach = c.diff(dim=0).abs().max() if change else (c - 0.25).abs().max()
    close([scale["centre"], scale["reach"]], [0 if change else 0.25, reach])


def test_a_capsule_number_gives_its_type_cell_window_and_column(seven):
    place, order = of(
        seven, "[placeOf(t.windows, 3 * 36 + 2 * 6 + 5), columnsOf(t, 'position').voters]"
    )
    assert place == seven.windows.place(3 * 36 + 2 * 6 + 5)._asdict()
    assert [*place.values()] == [3, 2, 5, 4, 10]
    assert [order[n] for n in (0, 1, 32)] == [0, 36, 1] and sorted(order) == [*range(1152)]


def test_where_columns_share_a_cell_the_strongest_shows():
    row = "[0, 1, -5, 2, 0, 0, 3]"
    heatmap = f"""{{columns: {{count: 7}}, rows: {{count: 1}}, scale: {{centre: 0}},
    value: x => {row}[x]}}"""
    assert of(routed(), f"[4, 99].map(pixels => strongestColumns({heatmap}, pixels))") == [
        [[2, 6]],
        [[*range(7)]],
    ]


def test_the_support_on_the_drawing_sums_to_the_length_of_s(seven):
    cells = of(seven, "supportByCell(t, t.windows, 2, 7)")
    assert [cell["x"] for cell in cells[:6]] == [8, 10, 12, 14, 16, 18] and len(cells) == 36
    assert [cell["voter"] % 36 for cell in cells] == [*range(36)]
    close(sum(cell["value"] for cell in cells), seven.s[0, 2, 7].norm(), 1e-4)


def test_a_chain_keeps_the_length_of_every_arrow_and_of_every_partial_sum(noise):
    corners = np.array(of(noise, "chain(weightedVotes(t, 2, [4, 0, 9, 7], 1))"))
    weighted = (noise.c[0, 2, :, 1, None] * noise.u_hat[0, :, 1])[[4, 0, 9, 7]]
    close(np.linalg.norm(np.diff(corners, axis=0), axis=1)[:4], weighted.norm(dim=-1))
    close(np.linalg.norm(corners[1:5], axis=1), weighted.cumsum(dim=0).norm(dim=-1))
    close(corners[5], [noise.s[0, 2, 1].norm(), 0])  # after the arrow for all other voters


def test_before_the_loop_the_chain_is_the_votes_as_they_were_cast(seven):
    for excerpt in (False, True):
        corners = np.array(of(seven, "chain(weightedVotes(t, -1, [t.strongest[0]], 7))", excerpt))
        close(corners[-1], [seven.u_hat[0, :, 7].sum(dim=0).norm(), 0], 1e-3)


def test_the_other_voters_arrow_is_theirs_even_where_s_is_not_the_sum(noise):
    mean = replace(noise, s=noise.s / 30)
    arrows, adds_up = of(mean, "[weightedVotes(t, 0, [0], 1), addsUp(t, 0, 1)]")
    close(np.sum(arrows, axis=0), noise.s[0, 0, 1])
    assert (adds_up, of(noise, "addsUp(t, 0, 1)")) == (False, True)


def test_silent_votes_leave_finite_numbers_everywhere():
    figures = "[chain(weightedVotes(t, 1, [0], 0)), t.share([0], 0)]"
    assert of(routed(torch.zeros(2, 2, 3)), figures) == [[[0, 0]] * 3, 0]


def table(trace, name, iteration, line, j=0):
    scene = f"{{trace: t, step: stepOf(t, {{iteration: {iteration}, line: {line}}}), j: {j}}}"
    text = of(trace, f"toCsv(TABLES.{name}({scene}), 'a, \"b\"')")
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def test_tables_hold_the_traces_numbers_and_say_where_they_are_from(seven):
    row = table(seven, "couplings", 2, 6)[516 * 10 + 7]
    where = [row[name] for name in ("iteration", "i", "type", "row", "column", "j", "view")]
    assert where == ["3", "516", "14", "2", "0", "7", 'a, "b"']
    close(float(row["c"]), seven.c[0, 2, 516, 7])
    close(float(table(seven, "outputs", 2, 6)[17]["v_length"]), seven.lengths[0, 1, 7])
    close(float(table(seven, "votes", 2, 6, j=7)[516]["u_hat3"]), seven.u_hat[0, 516, 7, 3])


def test_the_couplings_table_holds_what_the_debugger_has_computed():
    before, after = (table(routed(), "couplings", 0, line)[0] for line in (4, 7))
    assert [before[name] for name in ("b", "c", "agreement", "contribution")] == [
        "0",
        "0.5",
        "",
        "",
    ]
    assert (after["b"], after["agreement"]) == ("0.5", "0.5")


def test_a_class_name_is_no_formula_in_a_spreadsheet():
    trace = replace(routed(torch.ones(1, 3, 2)), class_names=ODD_NAMES)
    assert [row["class"] for row in table(trace, "outputs", 0, 6)[:3]] == [
        ODD_NAMES[0],
        "'=1+1",
        ODD_NAMES[2],
    ]


def test_half_precision_arrives_exactly():
    values = torch.tensor([0, 1, -2.5, 0.1, 65504, 6e-8, -3e-5]).half()
    assert (
        in_node(MODULES, "return Array.from(bits, fromHalf)", bits=Binary(values))
        == values.tolist()
    )


def test_under_em_contributions_add_up_and_the_ellipse_is_the_gaussians_shadow(noise):
    trace = routed(noise.u_hat[0], 3, "em")
    plane, ellipse, parts = of(
        trace,
        "[planeOf(t, 1), ellipseOf(planeOf(t, 1), t.s[1][1], t.variance[1][1]), "
        "t.voters.map(i => t.contribution(2, i, 1))]",
    )
    plane, mean = np.array(plane), trace.s[0, :, 1].numpy()
    close(sum(parts), np.linalg.norm(mean[2]))
    close(plane @ plane.T, np.eye(2))
    close(plane @ mean[2], [np.linalg.norm(mean[2]), 0])
    spreads, directions = np.linalg.eigh(plane * trace.variance[0, 1, 1].numpy() @ plane.T)
    close(ellipse["radii"], spreads[::-1] ** 0.5)
    close(abs(directions[:, 1] @ [math.cos(ellipse["angle"]), math.sin(ellipse["angle"])]), 1)
    close(ellipse["centre"], plane @ mean[1])


def test_where_s_is_a_mean_a_voters_support_is_its_weight(noise):
    trace = routed(noise.u_hat[0], 3, "em")
    close(of(trace, "t.voters.map(i => supportOf(t, 2, i, 1))"), trace.weight[0, 2, :, 1])


def test_the_axes_of_the_gaussians_just_hold_the_votes(noise):
    points = "t.voters.map(i => inPlane(planeOf(t, 1), t.uHat[i][1]))"
    axes, points = of(
        routed(noise.u_hat[0], 3, "em"), f"[gaussianAxes(t, t.voters, [1]), {points}]"
    )
    for axis, values in zip("xy", np.transpose(points), strict=True):
        low, high = axes[axis]["range"]
        assert 0 <= values.min() - low < 1 and 0 <= high - values.max() < 1


@pytest.mark.parametrize(("rule", "steps"), [("dynamic", 40), ("em", 40), ("attention", 3)])
def test_only_a_rule_that_loops_has_ten_iterations_to_step_through(noise, rule, steps):
    assert of(routed(noise.u_hat[0], 10, rule), "lastPosition(t)") == steps


def test_the_answer_is_as_many_capsules_as_the_trace_says_and_none_in_a_hidden_layer():
    trace = routed([[[1.0], [3], [2]]])
    kinds = (trace, replace(trace, answers=2), replace(trace, hidden=True))
    assert [of(each, "t.answers()") for each in kinds] == [[1], [1, 2], []]
