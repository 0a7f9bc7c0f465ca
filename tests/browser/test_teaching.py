import re
from html import unescape
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops, ImageSequence
from playwright.sync_api import expect

from scripts.chromium import at_rest
from tests.browser.actions import click, downloaded, draw_seven, stored_view, text

TYPE_SIZE = """words => parseFloat(getComputedStyle(words).fontSize)
    * words.getBoundingClientRect().width / words.offsetWidth"""


def panel_names(page):
    return page.locator("[data-panel]:visible").evaluate_all("all => all.map(p => p.dataset.panel)")


def slide_words(page):
    drawing = ElementTree.parse(downloaded(page, "slide-svg"))
    return drawing, ["".join(line.itertext()) for line in drawing.findall(".//{*}text")]


@pytest.mark.parametrize(
    ("path", "names"),
    [("", ["draw", "route", "pose"]), ("agreement", ["digit", "guesses", "outlier", "arrows"])],
)
def test_a_presented_panel_fills_a_projector_in_large_type_and_a_clicker_steps_it(
    visit, path, names
):
    page = visit(path, width=1280, height=720)
    assert panel_names(page) == names  # embed addresses hold them
    click(page, "teach", f"present-{names[1]}")
    assert panel_names(page) == [names[1]]
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    panel = page.locator(".alone")
    assert panel.bounding_box()["width"] == pytest.approx(1280, abs=1)
    assert panel.evaluate("panel => panel.scrollHeight <= panel.clientHeight + 1")
    assert page.get_by_test_id("sentence").evaluate(TYPE_SIZE) >= 22

    for key, k in [("PageUp", 2), ("ArrowLeft", 1), ("PageDown", 2), ("ArrowDown", 3)]:
        page.keyboard.press(key)
        assert text(page, "iteration") == f"Iteration {k} of 3"
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("teach")).to_be_focused()
    assert panel_names(page) == names


def test_the_snippet_shows_one_panel_in_the_state_in_which_it_was_copied(visit, server):
    page = visit("agreement")
    draw_seven(page)
    click(page, "routing-previous", "teach", "embed-arrows")
    snippet = page.get_by_test_id("link").input_value()
    strokes = stored_view(page)["source"]["strokes"]

    notes = visit(unescape(re.search(r'src="([^"]+)"', snippet)[1]).replace("=arrows", "=gone"))
    expect(notes.get_by_test_id("notice")).to_contain_text("no panel named “gone”")
    assert len(panel_names(notes)) == 4

    notes.goto(f"{server.url}_stcore/health")
    notes.evaluate(
        "snippet => { sessionStorage.clear(); document.body.innerHTML = snippet }", snippet
    )
    frame = notes.locator("iframe").element_handle().content_frame()
    at_rest(frame)
    assert panel_names(frame) == ["arrows"]
    assert stored_view(frame)["source"]["strokes"] == strokes
    expect(frame.get_by_test_id("alone-step")).to_have_text("Iteration 2 of 3")
    click(frame, "alone-on")
    expect(frame.get_by_test_id("alone-step")).to_have_text("Iteration 3 of 3")


def test_the_routing_slide_holds_the_step_and_the_numbers_on_the_screen(visit):
    page = visit()
    click(page, "routing-previous", "teach")
    drawing, words = slide_words(page)
    assert f"Model: {page.get_by_test_id('model').input_value()} · Iteration 2 of 3" in words
    assert words[-19::2] == [text(page, f"length-{j}") for j in range(10)]
    saved = [float(link.get("stroke-width")) for link in drawing.findall(".//*[@data-link]")]
    shown = page.locator("[data-link]").evaluate_all(
        "links => links.map(link => parseFloat(link.style.strokeWidth))"
    )
    assert [width / max(saved) for width in saved] == pytest.approx(
        [width / max(shown) for width in shown], abs=1e-4
    )


def test_the_agreement_gif_has_a_frame_for_each_step(visit):
    page = visit("agreement?lang=zh")
    click(page, "teach")
    _, words = slide_words(page)
    assert {"模型：parts · 迭代 3 / 3", text(page, "accord-winner")} <= set(words)
    with Image.open(downloaded(page, "slide-gif")) as gif:
        frames = [frame.convert("L") for frame in ImageSequence.Iterator(gif)]
    with Image.open(downloaded(page, "slide-png")) as png:
        last = png.convert("L").resize((1280, 720))
    misfits = [sum(ImageChops.difference(frame, last).histogram()[64:]) for frame in frames]
    assert len(frames) == 3 and misfits[2] < min(misfits[:2])


def test_a_clicker_walks_through_a_lesson_and_its_iterations(visit):
    page = visit("face", width=1280, height=720)
    click(page, "teach", "present-question")
    for _ in range(3):
        page.keyboard.press("PageDown")
    assert panel_names(page) == ["playground"]
    assert page.get_by_test_id("plane.iteration").input_value() == "3"
