from pathlib import Path

import pytest
from playwright.sync_api import expect

from dashboard import sitemap
from scripts.chromium import at_rest
from tests.browser.actions import click, drag, draw_seven, number, plotted, slide, text

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def unit(page, span):
    """Pixels for one unit of a stage that is `span` units wide."""
    return page.locator(".stage svg").first.bounding_box()["width"] / span


def matrix(page, name):
    return " ".join(text(page, f"matrix-{name}").split())


def test_pooling_accepts_a_jumble_and_rejects_a_turned_face(visit):
    page = visit("pooling")
    click(page, "guess-no")
    assert "Drag the parts" in text(page, "try")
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


def test_each_layer_unfolds_with_the_drawings_real_activations(visit, shipped):
    page = visit("network")
    v = shipped(draw_seven(page))[0]
    assert "256 × (9² + 1) = 20,992" in text(page, "formula")
    click(page, "layer-votes")
    assert "1152 × 10 × 16 × 8 = 1,474,560" in text(page, "formula")
    click(page, "layer-digits")
    assert plotted(page, "activations", "z") == pytest.approx(v.numpy(), abs=1e-4)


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


def test_the_cost_of_votes_grows_with_the_classes(visit):
    page = visit("lessons")
    page.get_by_test_id("to-uses").click()
    expect(page.get_by_test_id("formula")).to_contain_text("1,474,560")
    drag(page, "uses.classes", 400)
    assert "1,152 × 1,000 × 16 × 8 = 147,456,000" in text(page, "formula")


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
def test_every_page_fits_a_phone_and_has_no_serious_accessibility_fault(
    visit, server, theme, locale
):
    page, faults = visit("", 390, 844, color_scheme=theme, locale=locale), []
    for name in (*sitemap.TOOLS, *sitemap.LEARN):
        if name != "home":
            page.goto(server.url + name)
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
