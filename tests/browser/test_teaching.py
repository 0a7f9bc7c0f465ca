import re
from collections import Counter
from html import unescape
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageChops, ImageSequence
from playwright.sync_api import expect

from dashboard.text import catalogue
from scripts.chromium import at_rest
from tests.browser.actions import click, downloaded, draw_seven, stored_view, text

STEPS = [key.split(".")[1] for key in catalogue("en") if re.fullmatch(r"steps\..*\.headline", key)]
FITS = "panel => panel.scrollHeight <= panel.clientHeight + 1"
TYPE_SIZE = """words => parseFloat(getComputedStyle(words).fontSize)
    * words.getBoundingClientRect().width / words.offsetWidth"""


def panel_names(page):
    return page.locator("[data-panel]:visible").evaluate_all("all => all.map(p => p.dataset.panel)")


def saved_words(page, panel):
    drawing = ElementTree.parse(downloaded(page, f"svg-{panel}"))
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
    panel = page.locator(".alone")
    assert panel.bounding_box()["width"] == pytest.approx(1280, abs=1)
    assert panel.evaluate(FITS)
    assert page.get_by_test_id("sentence").evaluate(TYPE_SIZE) >= 22

    for key, k in [("PageDown", 2), ("ArrowDown", 3), ("PageUp", 2), ("ArrowLeft", 1)]:
        page.keyboard.press(key)
        assert text(page, "iteration") == f"Iteration {k} of 3"
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("teach")).to_be_focused()
    assert panel_names(page) == names


def test_the_snippet_shows_one_panel_in_the_state_in_which_it_was_copied(visit, bare):
    page = visit("agreement")
    draw_seven(page)
    click(page, "routing-previous", "teach", "embed-arrows")
    snippet = page.get_by_test_id("link").input_value()
    strokes = stored_view(page)["source"]["strokes"]

    notes = visit(unescape(re.search(r'src="([^"]+)"', snippet)[1]).replace("=arrows", "=gone"))
    expect(notes.get_by_test_id("notice")).to_contain_text("no panel named “gone”")
    assert len(panel_names(notes)) == 4

    notes.goto(f"{bare.url}lab/styles.css")
    notes.evaluate(
        "snippet => { sessionStorage.clear(); document.body.innerHTML = snippet }", snippet
    )
    frame = notes.locator("iframe").element_handle().content_frame()
    at_rest(frame)
    assert panel_names(frame) == ["arrows"]
    assert stored_view(frame)["source"]["strokes"] == strokes
    assert text(frame, "iteration") == "Iteration 2 of 3"
    click(frame, "routing-next")
    assert text(frame, "iteration") == "Iteration 3 of 3"


def test_a_saved_panel_holds_the_step_and_the_numbers_on_the_screen(visit):
    page = visit()
    click(page, "routing-previous", "teach")
    drawing, words = saved_words(page, "route")
    assert words[-1] == "Capsule Lab · Home · mnist · Iteration 2 of 3"
    assert " ".join(f"{j} {text(page, f'length-{j}')}" for j in range(10)) in " ".join(words)
    saved = [link.get("stroke-width") for link in drawing.findall(".//*[@class='favoured']")]
    shown = page.locator(".favoured").evaluate_all(
        "all => all.map(p => p.getAttribute('stroke-width'))"
    )
    assert [float(width.removesuffix("px")) for width in saved] == [*map(float, shown)] != []


def test_homes_panel_is_presented_from_its_first_iteration_and_outlasts_a_click_on_a_voter(visit):
    page = visit(width=1280, height=720)
    click(page, "teach", "present-route", "voter-0")
    assert (panel_names(page), text(page, "iteration")) == (["route"], "Iteration 1 of 3")
    for _ in range(3):
        page.keyboard.press("PageDown")
    assert panel_names(page) == ["pose"]


def test_the_agreement_gif_has_a_frame_for_each_step(visit):
    page = visit("agreement?lang=zh")
    click(page, "teach")
    _, words = saved_words(page, "guesses")
    assert words[-1].endswith("parts · 迭代 3 / 3") and text(page, "accord-winner") in words
    click(page, "teach")
    with Image.open(downloaded(page, "gif-guesses")) as gif:
        frames = [frame.convert("L") for frame in ImageSequence.Iterator(gif)]
    click(page, "teach")
    with Image.open(downloaded(page, "png-guesses")) as png:
        last = png.convert("L").resize(frames[0].size)
    misfits = [sum(ImageChops.difference(frame, last).histogram()[64:]) for frame in frames]
    assert len(frames) == 3 and misfits[2] < min(misfits[:2])


def test_a_clicker_runs_from_the_first_slide_to_the_last_through_the_routings(visit):
    page, shown = visit("story#step=chance", width=1280, height=720), []
    click(page, "teach", "story-present")
    while not shown or shown[-1] != "next":
        assert len(shown) < 60
        shown.append(page.get_by_test_id("story-step").get_attribute("data-step"))
        assert page.locator(".alone").evaluate(FITS), shown[-1]
        page.keyboard.press("PageDown")
        at_rest(page)
    presses = Counter(shown)
    assert list(presses) == STEPS
    assert presses - Counter(STEPS) == {"outlier": 3, "procedure": 12, "support": 2}
    assert panel_names(page) == ["step"]


def test_the_story_saves_as_a_pdf_with_a_page_for_each_step_and_stays_where_it_was(visit):
    page = visit("story?lang=zh#step=face", width=1280, height=720)
    click(page, "arrange-turned", "teach")
    _, words = saved_words(page, "step")
    assert "3 票中有 3 票一致" in words
    click(page, "teach")
    with page.expect_download(timeout=120_000) as download:
        page.get_by_test_id("story-pdf").click()
    pdf = download.value.path().read_bytes()
    table = pdf[int(pdf.split()[-2]) :]
    for n, start in enumerate(re.findall(rb"(\d{10}) 00000 n", table), 1):
        assert pdf[int(start) :].startswith(b"%d 0 obj" % n)
    pictures = re.findall(rb"DCTDecode/Length \d+>>\nstream\n(.*?)\nendstream", pdf, re.DOTALL)
    assert len(set(pictures)) == len(STEPS)
    assert len({Image.open(BytesIO(picture)).size for picture in pictures}) == 1
    at_rest(page)
    assert text(page, "verdict") == "3 票中有 3 票一致"
