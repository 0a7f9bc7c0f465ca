import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from capsule_core import load_model, route
from dashboard.models.trace_numbers import strongest
from scripts.chromium import at_rest, draw
from tests.browser.actions import (
    choose_model,
    click,
    downloaded,
    draw_seven,
    go_to,
    number,
    numbers,
    pixels,
    plotted,
    stored_view,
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
    x, y = across * box["width"], (j + 0.5) * box["height"] / 10
    heatmap.hover(position={"x": x, "y": y})
    i, j, value = re.findall(r"-?[\d.]+", text(page, "tooltip").replace("−", "-"))
    return int(i), int(j), float(value)


def at_the_end(visit, **size):
    """The routing page, after line 6 of the last iteration."""
    page = visit("routing", **size)
    click(page, *["next-iteration"] * 3, "routing-previous")
    return page


def test_a_newcomer_starts_on_true_pictures_and_steps_with_no_request(visit):
    page, sent = visit("routing"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    at_rest(page)
    assert text(page, "iteration") == "The start"
    winner, rival = (plotted(page, f"votes-{side}", "x")[-1] for side in ("winner", "rival"))
    assert winner > 5 * rival
    assert pixels(page, "heatmap-c").mean(dim=1).argmin() == 7  # orange has less red than none
    assert "Routing will end like this" in text(page, "votes-sentence")
    click(page, "line-2")
    assert pixels(page, "heatmap-c").unique().numel() == 1
    sent.clear()
    for tab in ("votes", "support", "convergence"):
        click(page, f"tab-{tab}", "next-iteration", "routing-previous", "heatmap-c")
    page.get_by_test_id("voter").fill("3")
    expect(page.get_by_test_id("variable-c")).not_to_contain_text("–")
    assert not [frame for frame in sent if '"call"' in str(frame)]

    page.get_by_test_id("voter").fill("")
    page.get_by_test_id("voter").press_sequentially("5000")
    expect(page.get_by_test_id("notice")).to_contain_text("from 0 to 1151")
    expect(page.get_by_test_id("voter")).to_have_value("5000")


def test_nothing_is_shown_before_the_debugger_has_computed_it(visit):
    page = visit("routing")
    click(page, "tab-pair")
    assert (text(page, "pair-c"), text(page, "pair-agreement")) == ("–", "–")
    click(page, "routing-next")
    assert (text(page, "pair-c"), text(page, "pair-agreement")) == ("0.100", "–")
    click(page, "tab-support")
    expect(page.locator(".tab-panel:visible .series")).to_have_count(0)
    click(page, "routing-next")
    expect(page.locator(".tab-panel:visible .series")).to_have_count(2)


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
        click(page, "routing-next")
        expect(page.get_by_test_id(f"line-{line}")).to_have_attribute("aria-current", "step")
        expect(page.locator(".variables .changed")).to_have_attribute(
            "data-testid", f"variable-{name}"
        )
        assert variable(page, name) == close_to(values)
    assert variable(page, "v") == close_to(trace.lengths[0, 0])  # line 6 has not run again yet

    click(page, "next-iteration", "next-iteration", "routing-previous")
    page.keyboard.press("Shift+ArrowLeft")
    at_rest(page)
    assert text(page, "iteration") == "Iteration 2 of 10"
    assert variable(page, "b") == close_to(trace.b[0, 2, i])


def test_a_click_on_a_heatmap_opens_that_pairs_arithmetic(visit, shipped):
    page = at_the_end(visit, width=1280)
    click(page, "tab-pair")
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

    assert page.locator(".pair .scrolls").evaluate("box => box.scrollWidth <= box.clientWidth")

    click(page, "map-options", "arrangement-type", "show-change")
    # The strongest agreement is one column in 1152, narrower than a pixel, and must still show.
    best = int(trace.agreement[0, 1, :, 7].argmax())
    i, j, value = point_at(page, "heatmap-b", (best + 0.5) / 1152, 7)
    assert (i, j, value) == (best, 7, close_to(trace.agreement[0, 1, best, 7]))
    red = pixels(page, "heatmap-b")  # full orange has 199, and none 241
    assert red.min() < 210 / 255 and red.median() > 235 / 255


def test_votes_support_and_convergence_plot_the_cores_numbers(visit, shipped):
    page = at_the_end(visit)
    trace = shipped.trace(draw_seven(page))

    for k in (2, 1, 0):
        chain = page.get_by_test_id("votes-winner").locator(".series").first
        voters = [int(i) for i in chain.get_attribute("data-voters").split()]
        tips = np.stack([plotted(page, "votes-winner", axis) for axis in "xy"], axis=1)
        arrows = np.linalg.norm(np.diff(tips, axis=0, prepend=0), axis=1)
        assert arrows[:-1] == close_to(
            trace.c[0, k, voters, 7] * trace.u_hat[0, voters, 7].norm(dim=-1)
        )
        assert tips[-1, 0] == close_to(trace.s[0, k, 7].norm())
        if k:
            click(page, "previous-iteration")

    click(page, "tab-support")
    assert f"= {trace.s[0, 0, 7].norm():.3f}" in text(page, "support-sentence")
    ticks = page.get_by_test_id("support-map").locator(".xtick")
    expect(ticks).to_have_text(["0", "14", "27"])
    page.get_by_test_id("support-map").locator("circle").nth(1 * 6 + 2).click()
    assert chosen(page)[0] % 36 == 1 * 6 + 2

    click(page, "tab-convergence")
    assert plotted(page, "convergence-lengths", "y", 7) == close_to(trace.lengths[0, :, 7])
    assert plotted(page, "convergence-entropy", "y")[0] == pytest.approx(np.log2(10))


def test_what_if_changes_the_whole_page_until_it_is_restored(visit, shipped):
    page = at_the_end(visit)
    trace = shipped.trace(draw_seven(page))
    click(page, "tab-whatIf", "routingOff")
    assert variable(page, "c") == [0.1] * 10
    assert variable(page, "v") == close_to(trace.lengths[0, 0])
    assert plotted(page, "what-if-lengths", "y") == close_to(trace.lengths[0, 2])  # as it ends

    click(page, "restore")
    loudest, _ = chosen(page)
    click(page, "silence-voter", "types-3", "cells-8")
    votes = trace.u_hat.clone()
    votes[0, loudest] = votes[0, 108:144] = votes[0, 8::36] = 0
    assert plotted(page, "what-if-lengths", "y", 1) == close_to(route(votes).lengths[0, 2])
    expect(page.get_by_test_id("what-if-banner")).to_contain_text("Types silenced: 1")
    strokes = stored_view(page)["source"]
    click(page, "undo")
    assert (stored_view(page)["whatIf"]["cells"], stored_view(page)["source"]) == ([], strokes)
    click(page, "pin")
    assert f"at {trace.lengths[0, 2, 7]:.2f}" in text(page, "outcome-pinned")  # as it is
    click(page, f"restore-{loudest}")
    expect(page.get_by_test_id("what-if-banner")).not_to_contain_text("Voters")

    click(page, "restore", "untrained")
    assert max(variable(page, "v")) < 0.5
    click(page, "restore", "pin")
    draw(page, ((0.5, 0.2), (0.5, 0.8)))
    expect(page.get_by_test_id("outcome-as_is").locator("b")).to_have_text("1")
    expect(page.get_by_test_id("outcome-pinned").locator("b")).to_have_text("7")


def test_an_export_holds_what_the_screen_shows_and_names_the_step_and_the_what_if(visit, shipped):
    page = visit("routing")
    trace = shipped.trace(draw_seven(page))
    click(page, "tab-export")
    saved = np.load(downloaded(page, "export-trace"))
    np.testing.assert_allclose(saved["c"], trace.c[0], atol=1e-5)

    click(page, "tab-whatIf", "silence-voter", "next-iteration", "tab-export")
    i, _ = chosen(page)
    table = downloaded(page, "export-couplings").read_text("utf-8-sig")
    rows = [*csv.DictReader(table.splitlines())]
    logits = [float(row["b"]) for row in rows[10 * i : 10 * i + 10]]
    assert len(rows) == 11_520 and any(logits)
    assert logits == pytest.approx(variable(page, "b"), abs=6e-4)

    click(page, "teach")
    drawing = "".join(ElementTree.parse(downloaded(page, "svg-maps")).getroot().itertext())
    assert "Couplings" in drawing
    for words in (rows[0]["view"], drawing):
        assert "mnist · Iteration 1 of 3, after line 7 · Voters silenced: 1" in words


def test_each_rule_is_shown_by_its_own_lines_and_quantities(visit):
    page = visit("routing")
    choose_model(page, "parts-em")
    expect(page.get_by_test_id("line-4")).to_contain_text("M-step")
    trace = load_model("parts-em").trace(draw_seven(page))
    rings = page.get_by_test_id("votes-winner").locator("ellipse")
    click(page, "routing-next")
    expect(rings).to_have_count(0)
    click(page, "routing-next")
    expect(rings).to_have_count(2)
    assert "Gaussian" in text(page, "votes-sentence")
    assert variable(page, "variance") == close_to(trace.variance[0, 0].mean(dim=-1))
    click(page, *["next-iteration"] * 3)
    assert "left out" in text(page, "line-6")
    click(page, *(f"tab-{tab}" for tab in ("pair", "support", "whatIf", "export", "convergence")))

    choose_model(page, "parts-attention")
    expect(page.get_by_test_id("convergence-sentence")).to_contain_text("no loop")
    expect(page.get_by_test_id("iterations")).to_have_count(0)
    click(page, *["routing-next"] * 3)
    expect(page.get_by_test_id("routing-next")).to_have_attribute("aria-disabled", "true")


def test_the_digit_the_step_and_the_selection_follow_the_user(visit, shipped):
    page = visit()
    trace = shipped.trace(draw_seven(page))
    click(page, "routing-previous", "output-2")
    voter = int(strongest(trace)[4])
    page.get_by_test_id("voter-4").click()
    page.wait_for_selector('.lab[data-page="routing"]')
    at_rest(page)
    assert chosen(page) == (voter, 2)
    assert variable(page, "c") == close_to(trace.c[0, 1, voter])
    go_to(page, "Pose")
    assert page.get_by_test_id("capsule").input_value() == "2"
    assert f"{trace.lengths[0, 2, 2]:.2f}" in text(page, "pose-length")
