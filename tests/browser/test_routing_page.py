import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from capsule_core import route
from capsule_core.analysis import single
from capsule_core.analysis.plane import vote_plane
from scripts.chromium import at_rest, draw
from tests.browser.actions import (
    click,
    click_in_plot,
    downloaded,
    draw_seven,
    go_to,
    number,
    numbers,
    pixels,
    plotted,
    text,
)


def close_to(tensor, tolerance=6e-4):
    return pytest.approx(tensor.tolist(), abs=tolerance)


def variable(page, name):
    return numbers(page.get_by_test_id(f"variable-{name}").locator("td"))


def chosen(page):
    return tuple(int(page.get_by_test_id(name).input_value()) for name in ("voter", "output"))


def point_at(page, testid, across, j):
    """Hover on a heatmap, and read the voter, the class and the value from the tooltip."""
    heatmap = page.get_by_test_id(testid)
    box = heatmap.bounding_box()
    x, y = 27.5 + across * (box["width"] - 75.5), 4 + (j + 0.5) * (box["height"] - 34) / 10
    heatmap.hover(position={"x": x, "y": y})
    i, j, value = re.findall(r"-?[\d.]+", text(page, "tooltip").replace("−", "-"))
    return int(i), int(j), float(value)


def test_the_debugger_steps_by_line_and_by_iteration(visit, shipped):
    page = visit("routing")
    image = draw_seven(page)
    page.get_by_test_id("iterations").select_option("10")
    click(page, "line-2")
    trace, (i, _) = shipped.trace(image, 10), chosen(page)
    assert variable(page, "b") == [0] * 10
    assert "–" in text(page, "variable-c")

    steps = [
        (4, "c", trace.c[0, 0, i]),
        (5, "s", trace.s[0, 0].norm(dim=-1)),
        (6, "v", trace.lengths[0, 0]),
        (7, "b", trace.b[0, 1, i]),
        (4, "c", trace.c[0, 1, i]),
    ]
    for line, name, values in steps:
        click(page, "next-line")
        expect(page.get_by_test_id(f"line-{line}")).to_have_attribute("aria-current", "step")
        expect(page.locator(".variables .changed")).to_have_attribute(
            "data-testid", f"variable-{name}"
        )
        assert variable(page, name) == close_to(values)
    assert variable(page, "v") == close_to(trace.lengths[0, 0])  # line 6 has not run again yet

    click(page, "next-iteration", "next-iteration", "previous-line")
    page.keyboard.press("Shift+ArrowLeft")
    at_rest(page)
    assert text(page, "iteration") == "Iteration 2 of 10"
    assert variable(page, "b") == close_to(trace.b[0, 2, i])


def test_a_click_on_a_heatmap_opens_that_pairs_arithmetic(visit, shipped):
    page = visit("routing")
    trace = shipped.trace(draw_seven(page))
    i, j, value = point_at(page, "heatmap-c", 0.1, 2)
    assert (j, value) == (2, close_to(trace.c[0, 2, i, 2]))
    page.mouse.down()
    page.mouse.up()
    at_rest(page)
    assert chosen(page) == (i, j)

    assert numbers(page.get_by_test_id("pair-u").locator("td")) == close_to(trace.u[0, i], 0.006)
    *weights, vote, v, product = numbers(page.get_by_test_id("pair-row-5").locator("td"))
    assert weights == close_to(shipped.W[i, j, 5], 0.006)
    assert (vote, v) == (close_to(trace.u_hat[0, i, j, 5]), close_to(trace.v[0, 2, j, 5]))
    assert product == pytest.approx(vote * v, abs=0.003)
    assert number(page, "pair-agreement") == close_to(trace.agreement[0, 2, i, j])
    assert number(page, "pair-c") == close_to(trace.c[0, 2, i, j])
    assert plotted(page, "pair-history", "y") == close_to(trace.c[0, :, i, j])

    click(page, "arrangement-type", "show-change")
    # The strongest agreement is one column in 1152, narrower than a pixel, and must still show.
    strongest = int(trace.agreement[0, 1, :, 7].argmax())
    i, j, value = point_at(page, "heatmap-b", (strongest + 0.5) / 1152, 7)
    assert (i, j, value) == (strongest, 7, close_to(trace.agreement[0, 1, strongest, 7]))
    red = pixels(page, "heatmap-b")[5:-32, 30:-50]  # the cells; full orange has 199, and none 241
    assert red.min() < 210 / 255 and red.median() > 235 / 255


def test_votes_support_and_convergence_plot_the_cores_numbers(visit, shipped):
    page = visit("routing")
    routing = single(shipped.trace(draw_seven(page)))

    click(page, "tab-votes")
    voters, x = (
        plotted(page, "votes-winner", "customdata")[:, 0],
        plotted(page, "votes-winner", "x"),
    )
    sizes = plotted(page, "votes-winner", "marker.size")
    assert x == close_to(vote_plane(routing, 7).votes[voters, 0])
    assert (sizes / 36) ** 2 == close_to(routing.c[2, voters, 7])
    click(page, "previous-iteration", "previous-iteration")
    assert (plotted(page, "votes-winner", "x") == x).all()
    assert np.ptp(plotted(page, "votes-winner", "marker.size")) == 0

    click(page, "tab-support")
    assert f"= {routing.s[0, 7].norm():.3f}" in text(page, "support-sentence")
    click_in_plot(page, "support-map", 12, 10)
    assert chosen(page)[0] % 36 == 1 * 6 + 2

    click(page, "tab-convergence")
    assert plotted(page, "convergence-lengths", "y", 7) == close_to(routing.lengths[:, 7])
    assert plotted(page, "convergence-entropy", "y")[0] == pytest.approx(np.log2(10))


def test_what_if_changes_the_whole_page_until_it_is_restored(visit, shipped):
    page = visit("routing")
    trace = shipped.trace(draw_seven(page))
    click(page, "tab-whatIf", "routingOff")
    assert variable(page, "c") == [0.1] * 10
    assert variable(page, "v") == close_to(trace.lengths[0, 0])

    click(page, "restore")
    strongest, _ = chosen(page)
    click(page, "silence-voter", "types-3", "cells-8")
    votes = trace.u_hat.clone()
    votes[0, strongest] = votes[0, 108:144] = votes[0, 8::36] = 0
    assert plotted(page, "what-if-lengths", "y", 1) == close_to(route(votes).lengths[0, 2])
    expect(page.get_by_test_id("what-if-banner")).to_contain_text("Types silenced: 1")

    click(page, "restore", "untrained")
    assert max(variable(page, "v")) < 0.5
    click(page, "restore", "pin", "clear")
    draw(page, ((0.5, 0.2), (0.5, 0.8)))
    expect(page.get_by_test_id("outcome-as_is").locator("b")).to_have_text("1")
    expect(page.get_by_test_id("outcome-pinned").locator("b")).to_have_text("7")


def test_the_trace_a_table_and_a_figure_download(visit, shipped):
    page = visit("routing")
    trace = shipped.trace(draw_seven(page))
    click(page, "tab-export")
    np.testing.assert_allclose(
        np.load(downloaded(page, "export-trace"))["c"], trace.c[0], atol=1e-5
    )
    assert len(downloaded(page, "export-couplings").read_text("utf-8").splitlines()) == 1 + 11_520
    assert "Couplings" in downloaded(page, "heatmap-c-svg").read_text("utf-8")
    assert Image.open(downloaded(page, "heatmap-c-png")).size == (1800, 1080)


def test_the_digit_the_step_and_the_selection_follow_the_user(visit, shipped):
    page = visit()
    trace = shipped.trace(draw_seven(page))
    click(page, "routing-previous", "output-2")
    voter = int(text(page, "voter-4"))
    page.get_by_test_id("voter-4").click()
    page.wait_for_selector('.lab[data-page="routing"]')
    at_rest(page)
    assert chosen(page) == (voter, 2)
    assert variable(page, "c") == close_to(trace.c[0, 1, voter])
    go_to(page, "Pose")
    assert page.get_by_test_id("capsule").input_value() == "2"
    assert f"{trace.lengths[0, 2, 2]:.2f}" in text(page, "pose-length")
