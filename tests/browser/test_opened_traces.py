"""Files of votes and traces, opened on the routing page."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from playwright.sync_api import expect

from capsule_core import Trace, route
from capsule_core.formats.trace_file import trace_bytes
from scripts.chromium import at_rest
from tests.browser.actions import (
    choose,
    click,
    downloaded,
    go_to,
    numbers,
    plotted,
    slide,
    text,
)
from tests.conftest import ODD_NAMES

VOTES = torch.randn(3, 12, 3, 4, generator=torch.Generator().manual_seed(0))
TABS = [f"tab-{name}" for name in ("pair", "support", "convergence", "whatIf", "export", "votes")]


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def open_file(page, name, content):
    choose(page, "votes-file", name, content)
    expect(page.get_by_test_id("votes-name")).to_contain_text(name)
    at_rest(page)


def row(page, testid):
    return numbers(page.get_by_test_id(testid).locator("td"))


def test_anyones_votes_open_in_every_view_and_leave_the_digits_selection_alone(visit):
    page, names = visit("routing"), [*ODD_NAMES[:2], "<b>\x01"]
    slide(page, "voter", 321)
    choose(page, "votes-file", "bad.npz", b"votes")
    expect(page.get_by_test_id("notice")).to_contain_text("not a whole .npz")

    votes = np.zeros((2, 3, 4))
    votes[:, 1, 0] = 3  # with couplings of ⅓, s = 2 and so v = 0.8
    open_file(page, "<i>mine.npz", npz(u_hat=votes, class_names=names))
    click(page, "tab-pair", "next-iteration")
    assert (row(page, "variable-v"), text(page, "pair-agreement")) == ([0, 0.8, 0], "2.400")
    for tab, plot in {
        "votes": "votes-winner",
        "support": "support-voters",
        "convergence": "convergence-lengths",
        "whatIf": "what-if-lengths",
    }.items():
        click(page, f"tab-{tab}")
        assert plotted(page, plot, "y").size
    expect(page.get_by_test_id("what-if-lengths").locator(".xtick")).to_have_text(names)
    assert "without your votes" in text(page, "copy-link")
    click(page, "teach")
    drawing = ElementTree.parse(downloaded(page, "svg-maps"))  # XML cannot hold the \x01
    assert "<b>\ufffd" in drawing.getroot().itertext()

    click(page, "routingOff")
    go_to(page, "Home")
    go_to(page, "Routing")
    assert (text(page, "prediction"), page.get_by_test_id("voter").input_value()) == ("7", "321")
    expect(page.get_by_test_id("what-if-banner")).to_be_hidden()


def test_a_files_own_numbers_show_with_their_fault_and_a_what_if_routes_both_sides_alike(visit):
    page, b, c = visit("routing"), np.zeros((1, 12, 3)), np.full((1, 12, 3), 1 / 12)
    open_file(page, "mine.npz", npz(u_hat=VOTES[0], b=b, c=c))  # a softmax over the inputs
    expect(page.locator('[data-code="softmax_over_inputs"]')).to_contain_text("Line 4")
    page.get_by_test_id("findings").get_by_role("button").click()
    assert (row(page, "variable-c"), row(page, "paper-c")) == ([0.083] * 3, [0.333] * 3)
    click(page, "paper-true")
    assert row(page, "variable-c") == [0.333] * 3

    click(page, "paper-false", "tab-whatIf", "silence-voter")
    papers = route(VOTES[:1], 1).lengths[0, 0]
    assert plotted(page, "what-if-lengths", "y") == pytest.approx(papers.numpy(), abs=1e-4)
    assert "The paper’s routing has routed both sides" in text(page, "routed-by")
    expect(page.get_by_test_id("paper-true")).to_have_attribute("aria-pressed", "true")
    click(page, "undo")
    assert row(page, "variable-c") == [0.083] * 3

    s = route(VOTES[:1], 1).s[0]
    open_file(page, "mean.npz", npz(u_hat=VOTES[0], s=s / 12))
    click(page, "tab-support", "line-5")
    said = text(page, "support-sentence")
    assert f"leaves {s.norm(dim=-1).max():.3f}" in said and "not the sum" in said
    click(page, "close-votes")
    expect(page.get_by_test_id("prediction")).to_have_text("7")


def test_a_batch_is_judged_whole_and_the_page_says_how_it_read_the_axes(visit):
    page, routing = visit("routing"), route(VOTES)
    routing.v[2, 1, 0] = torch.nan
    open_file(page, "nan.npz", trace_bytes(routing))
    page.get_by_role("button", name="Example 2, line 6, iteration 2").click()
    expect(page.get_by_test_id("variable-v")).to_contain_text("NaN")
    click(page, *TABS)

    votes = np.zeros((2, 5, 3, 4))
    votes[0, :, 1] = votes[1, :, 2] = 1
    open_file(page, "batch.npz", npz(u_hat=votes))
    assert "5 inputs for 3 outputs" in text(page, "votes-shape")
    assert text(page, "prediction") == "1"
    page.get_by_test_id("example").select_option("1")
    expect(page.get_by_test_id("prediction")).to_have_text("2")
    click(page, "swap-axes")
    assert "3 inputs for 5 outputs" in text(page, "votes-shape")


def test_a_hidden_layer_reads_nothing_and_any_input_is_shown_as_it_is(visit):
    page, words = visit("routing"), tuple(f"<b>w{i}" for i in range(12))
    hidden = Trace(**vars(route(VOTES[:1])), hidden=True, layer="middle")
    open_file(
        page, "words.npz", trace_bytes(replace(hidden, tokens=(words,), voter_names=(words,)))
    )
    click(page, "next-iteration")
    slide(page, "voter", 3)
    assert (text(page, "voter-name"), text(page, "votes-name")) == ("<b>w3", "words.npz · middle")
    assert text(page, "prediction").startswith("#")
    for tab in TABS:
        click(page, tab)
        shown = page.locator(".routing").inner_text().lower()
        assert "reads" not in shown and "class" not in shown

    open_file(page, "wave.npz", trace_bytes(replace(hidden, signals=torch.randn(1, 2, 900))))
    expect(page.get_by_test_id("signal").locator("polyline")).to_have_count(2)
    open_file(page, "photo.npz", trace_bytes(replace(hidden, images=torch.rand(1, 3, 10, 30))))
    box = page.locator(".seen canvas").bounding_box()
    assert box["width"] == pytest.approx(3 * box["height"], abs=2)


def test_an_exported_trace_reopens_with_the_same_numbers_and_both_digits(visit):
    page = visit("routing")
    page.get_by_test_id("model").select_option("overlap")
    expect(page.locator(".prediction.two")).to_be_visible()
    page.get_by_test_id("iterations").select_option("5")
    click(page, "tab-whatIf", *["next-iteration"] * 5)
    before = [text(page, name) for name in ("variables", "prediction")]
    expect(page.get_by_test_id("outcome-as_is").locator("b")).to_have_text(before[1].split())
    click(page, "tab-export")
    open_file(page, "trace.npz", downloaded(page, "export-trace").read_bytes())
    click(page, *["next-iteration"] * 5)
    assert [text(page, name) for name in ("variables", "prediction")] == before
