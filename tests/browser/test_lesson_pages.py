from pathlib import Path

import pytest
import torch
from playwright.sync_api import expect

from capsule_core import load_model
from dashboard.hosts import sitemap
from scripts.chromium import at_rest
from tests.browser.actions import click, drag, draw_seven, number, pixels, slide, text

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
# What the tooltip says over each cell of a heatmap.
HOVER_CELLS = """(canvas, [rows, columns]) => Array.from({length: rows * columns}, (_, n) => {
    const {x, y, width, height} = canvas.getBoundingClientRect();
    const clientX = x + width * (n % columns + 0.5) / columns;
    const clientY = y + height * (Math.floor(n / columns) + 0.5) / rows;
    canvas.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY}));
    return Number(document.querySelector(".lab .tooltip").textContent.replace("−", "-"));
})"""
# Text that is set as mathematics, and opens no entry.
DEAD_SYMBOLS = """() => [...document.querySelectorAll(".lesson :is(i, sub, [font-style=italic])")]
    .filter((each) => !each.closest("[data-term]") || each.closest("button, a"))
    .map((each) => each.parentElement.textContent)"""


def unit(page, span):
    """Pixels for one unit of a stage that is `span` units wide."""
    return page.locator(".stage svg").first.bounding_box()["width"] / span


def matrix(page, name):
    return " ".join(text(page, f"matrix-{name}").split())


def test_pooling_accepts_a_jumble_and_rejects_a_turned_face(visit):
    page = visit("pooling")
    click(page, "guess-no")
    assert "Drag the parts" in text(page, "try")
    assert text(page, "guess-answer").startswith("Not quite. The answer is “Yes”. Each detector")
    drag(page, "pooling.mouth.x", 0, -23 * unit(page, 48))
    expect(page.get_by_test_id("pooling.mouth.x")).to_have_attribute("aria-valuetext", "0.0, 15.0")
    assert (text(page, "pooled-mouth"), text(page, "verdict")) == ("1.00", "“A face”")
    click(page, "preset-face")
    drag(page, "pooling.turn", 40)
    assert text(page, "verdict") == "“Not a face”"


def test_the_order_of_pose_matrices_matters(visit):
    page = visit("matrices")
    assert matrix(page, "M") == "0.43 −0.25 1 0.25 0.43 0 0 0 1"
    drag(page, "matrices.x", 400)  # to its end, 3
    assert matrix(page, "M") == "0.43 −0.25 1.50 0.25 0.43 0 0 0 1"
    page.get_by_test_id("order").select_option(label="move, then rotate, then scale")
    at_rest(page)
    assert matrix(page, "M") == "0.43 −0.25 1.30 0.25 0.43 0.75 0 0 1"  # 1.5 (cos 30°, sin 30°)

    side = page.get_by_test_id("camera.azimuth").bounding_box()["width"]
    drag(page, "camera.azimuth", side / 4, side / 12)  # to 90° around and 0° up
    assert matrix(page, "P") == "0 0 −1 0 0 1 0 0 1 0 0 −6 0 0 0 1"


def test_the_peak_follows_the_input_and_the_maximum_does_not(visit):
    page = visit("equivariance")
    drag(page, "equivariance.nose.x", 13 * unit(page, 48), 10 * unit(page, 48))
    page.get_by_test_id("equivariance.nose.x").press("ArrowRight")
    at_rest(page)
    assert (text(page, "peak"), text(page, "pooled")) == (
        "the peak is at (+6,\u00a0−4)",
        "still 1.00",
    )


def test_squash_takes_3_4_to_25_26ths(visit):
    page = visit("neuron")
    drag(page, "neuron.x", 1.4 * unit(page, 8.8), -2.8 * unit(page, 8.8))
    assert text(page, "squashed") == "0.962"
    expect(page.locator(".steps tr").last).to_contain_text("(0.58, 0.77)")


def test_parts_agree_on_a_face_until_they_are_moved_or_turned(visit):
    page = visit("face")
    slide(page, "face.iterations", 1)
    assert (text(page, "length-face"), text(page, "c-nose-face")) == ("0.69", "0.50")  # 2.25 / 3.25
    # 10 to the right, the nose's vote has a dot product of 1/e with the others: ‖s‖² = 5/4 + 1/e.
    drag(page, "face.nose.x", 10 * unit(page, 56))
    assert text(page, "length-face") == "0.62"
    # Turned about as well, it has none, and ‖s‖² = 5/4.
    drag(page, "face.nose.angle", -14 * unit(page, 56))
    assert text(page, "length-face") == "0.56"

    slide(page, "face.iterations", 3)
    for preset, low, high in (("turned", 0.8, 1), ("scrambled", 0, 0.45), ("boat", 0, 0.3)):
        click(page, f"preset-{preset}")
        assert low < number(page, "length-face") < high


def test_an_outlier_and_a_misplaced_part_lose_their_say(visit):
    page = visit("face")
    assert text(page, "plane-c-4") == text(page, "plane-c-0") == "0.50"
    click(page, "plane-next", "plane-next")
    assert number(page, "plane-c-4") < 0.1 < 0.9 < number(page, "plane-c-0")
    drag(page, "plane.4.x", 2 * unit(page, 4.8), -2.5 * unit(page, 4.8))  # into the cluster
    assert number(page, "plane-c-4") > 0.8
    assert "none is voted out" in text(page, "plane-sentence")

    assert text(page, "say-nose") == "33%"
    click(page, "preset-misplaced")
    assert int(text(page, "say-nose").rstrip("%")) < 15


def test_each_layer_unfolds_with_the_drawings_real_activations(visit, shipped):
    page = visit("network")
    v = shipped(draw_seven(page))[0]
    assert "256 × (9² + 1) = 20,992" in text(page, "formula")
    click(page, "layer-votes")
    assert "1152 × 10 × 16 × 8 = 1,474,560" in text(page, "formula")
    click(page, "layer-digits")
    shown = page.get_by_test_id("activations").evaluate(HOVER_CELLS, list(v.shape))
    assert shown == pytest.approx(v.flatten().tolist(), abs=1e-4)


def test_the_layers_words_and_the_right_guess_follow_the_model(visit):
    page = visit("network")
    click(page, "guess-conv")
    assert text(page, "guess-answer").startswith("Right. In this model the convolutions hold 65%")
    page.get_by_test_id("model").select_option("parts")
    expect(page.get_by_test_id("formula")).to_contain_text("32 × 5² = 800")
    click(page, "layer-primary", "guess-conv")
    assert "stride 4" in text(page, "formula")
    assert "192 × 32 × 8² + 16 × 192 = 396,288" in text(page, "formula")
    assert text(page, "guess-answer").startswith("Not quite. The answer is “In the decoder”.")


def test_the_margin_loss_allows_two_digits_and_cross_entropy_does_not(visit):
    page = visit("loss")
    click(page, "preset-two")
    assert text(page, "loss-line-0").endswith("= 0.000")
    assert text(page, "loss-line-2").endswith("below 0.693.")
    drag(page, "loss.length.4", 400)
    assert text(page, "term-4") == "0.405"  # 0.5 × 0.9²
    click(page, "loss.present.5")
    assert text(page, "loss-line-0").endswith("= 1.215")  # and 0.9² for the missed 5
    for name, value in {"lambda": 1, "m_minus": 0.5, "m_plus": 0.5, "alpha": 0}.items():
        slide(page, f"loss.{name}", value)
    assert text(page, "loss-line-1").endswith("= 0.500")


def test_two_digits_are_both_in_the_input_and_each_is_decoded(visit):
    page = visit("loss")
    click(page, "guess-margin", "preset-two")
    assert text(page, "guess-answer").startswith("Right.")
    image, overlap = pixels(page, "loss-input"), load_model("overlap")
    v = overlap(image[None, None])
    assert set(v[0].norm(dim=-1).topk(2).indices.tolist()) == {0, 9}
    for j in (0, 9):
        expected = overlap.decode(0.95 * v / v.norm(dim=-1, keepdim=True), torch.tensor([j]))
        assert (pixels(page, f"loss-decoded-{j}") - expected).abs().max() < 0.01
    click(page, "preset-own")
    assert pixels(page, "loss-input").shape == (28, 28)


@pytest.mark.parametrize("name", sitemap.LESSONS[:5])
def test_every_symbol_is_a_term_and_tab_stops_once_at_each_term(visit, name):
    page = visit(name)
    page.locator(".question button").first.click()
    assert page.evaluate(DEAD_SYMBOLS) == []
    page.keyboard.press("Tab")
    terms = "all => all.map((each) => each.dataset.term)"
    stops = page.locator('var[tabindex="0"]').evaluate_all(terms)
    assert sorted(stops) == sorted(set(page.locator(".lab [data-term]").evaluate_all(terms)))


def test_a_symbol_opens_its_entry_by_keyboard_and_by_touch(visit):
    page = visit("matrices", has_touch=True)
    page.get_by_test_id("matrices.angle").press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("dialog h2")).to_have_text("Rotation R")
    page.keyboard.press("Escape")
    expect(page.locator("var:focus")).to_have_text("R")
    page.locator('.prose var[data-term="W"]').tap()
    expect(page.locator("dialog h2")).to_contain_text("Transformation matrix")


def test_the_cost_of_votes_grows_with_the_classes(visit):
    page = visit("lessons")
    page.get_by_test_id("to-uses").click()
    expect(page.get_by_test_id("formula")).to_contain_text("1,474,560")
    drag(page, "uses.classes", 400)
    assert "1,152 × 1,000 × 16 × 8 = 147,456,000" in text(page, "formula")
    drag(page, "uses.size", 400)
    click(page, "guess-more")
    assert text(page, "verdict").startswith("30,044 ×")
    assert text(page, "guess-answer").startswith("Right.")


def test_the_language_follows_the_browser_and_a_choice_lasts(visit):
    page = visit("neuron", locale="zh-CN")
    expect(page.locator(".lab h1")).to_have_text("4. 标量神经元与向量神经元")
    expect(page.get_by_test_id("stTopNavLink").first).to_have_text("首页")
    page.get_by_test_id("language").select_option("en")
    expect(page.locator(".lab h1")).to_have_text("4. Scalar and vector neurons")
    page.get_by_test_id("next-lesson").click()
    expect(page).to_have_url(page.url.rsplit("/", 1)[0] + "/face?lang=en")
    page.reload()
    expect(page.locator(".lab h1")).to_have_text("5. Parts vote for a face")


@pytest.mark.parametrize(("theme", "locale"), [("light", "en-GB"), ("dark", "zh-CN")])
def test_every_page_fits_a_phone_and_has_no_serious_accessibility_fault(visit, theme, locale):
    page, faults = visit("", 390, 844, color_scheme=theme, locale=locale), []
    for name in (*sitemap.TOOLS, *sitemap.LEARN):
        if name != "home":
            # As a link does. Loading Streamlit afresh for each page would take twice as long.
            page.evaluate("name => capsuleLab.component.setTriggerValue('page', name)", name)
            page.wait_for_selector(f'.lab[data-page="{name}"]')
            at_rest(page)
        expect(page.locator(f'.lab[data-page="{name}"]')).to_have_attribute("data-theme", theme)
        expect(page.get_by_test_id("notice")).to_be_hidden()
        if page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") > 390:
            faults.append((name, "too wide"))
        page.add_script_tag(path=AXE)
        for fault in page.evaluate("axe.run('.lab', {resultTypes: ['violations']})")["violations"]:
            if fault["impact"] in ("serious", "critical"):
                faults.append((name, fault["id"], fault["nodes"][0]["html"]))
    assert faults == []
