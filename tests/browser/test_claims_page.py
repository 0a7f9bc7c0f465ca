import json
import re

import pytest
from playwright.sync_api import expect

from capsule_core.experiments import shipped
from scripts.chromium import SEVEN, at_rest, draw
from tests.browser.actions import click, drag, go_to, pixels, plotted, slide, stored_view, text

THREE = ((0.3, 0.22), (0.6, 0.18), (0.66, 0.34), (0.46, 0.48), (0.7, 0.62), (0.6, 0.8), (0.3, 0.8))
CLAIMS = ("transformations", "scrambling", "data-size", "overlap", "crowding", "speed", "routing")
ZERO = ((0.5, 0.2), (0.36, 0.3), (0.3, 0.5), (0.36, 0.7), (0.5, 0.8), (0.64, 0.7), (0.7, 0.5))


def findings(name):
    return json.loads((shipped.results_folder() / f"{name}.json").read_text())["findings"]


def picture(page, testid):
    at_rest(page)
    return pixels(page, testid).tolist()


def write(page, stroke):
    draw(page, stroke)
    at_rest(page)


def test_on_a_phone_every_claim_opens_by_keyboard_with_one_verdict_and_its_rules(visit):
    page = visit("claims", width=390, height=844, locale="zh-CN", color_scheme="dark")
    page.get_by_test_id("draw-canvas").evaluate("canvas => canvas.scrollIntoView()")
    for part in ("claim-rotation", "transformed-capsnet", "transformed-cnn"):
        expect(page.get_by_test_id(part)).to_be_in_viewport(ratio=1)
    expect(page.get_by_test_id("rules")).to_have_count(0)
    page.get_by_test_id("claims.method").press("Enter")
    for claim in CLAIMS:
        page.get_by_test_id(f"choose-{claim}").press("Enter")
        at_rest(page)
        expect(page.get_by_test_id(f"verdict-{claim}").locator(".badge")).to_have_count(1)
        expect(page.get_by_test_id("rules")).to_be_visible()
        expect(page.get_by_test_id(f"claim-{claim}").locator(".main-svg").first).to_be_visible()
        assert page.locator(".lab").evaluate("lab => lab.scrollWidth <= lab.clientWidth")


def test_a_turned_seven_fools_the_papers_network_and_a_link_restores_the_change(visit):
    page = visit("claims")
    expect(page.get_by_test_id("model")).to_have_count(0)
    write(page, SEVEN)
    click(page, "claim-more")
    kinds = ("capsnet", "cnn", "no_routing", "parts", "poses", "turned_cnn")
    assert [text(page, f"transformed-{kind}") for kind in kinds] == ["7"] * 6
    slide(page, "claim-rotation", 120)
    assert [text(page, f"transformed-{kind}") == "7" for kind in kinds] == [False] * 4 + [True] * 2
    assert "was 7" in text(page, "transformed-capsnet-detail")
    angle = re.search(r"at \+(\d+)°", text(page, "transformed-poses-detail"))
    assert int(angle[1]) == pytest.approx(120, abs=25)

    turning = findings("turning")
    assert plotted(page, "by-angle", "y").tolist() == turning["accuracy"]["capsnet"]
    click(page, "readout-from-1")
    votes = turning["full_circle"]["models"]["mnist"]["vote"]
    assert plotted(page, "readout-mnist", "y").tolist() == votes["read"]

    turned = picture(page, "transformed")
    slide(page, "claim-shift", 4)
    shifted = picture(page, "transformed")
    assert shifted != turned
    page.get_by_test_id("copy-link").click()
    assert picture(visit(page.get_by_test_id("link").input_value()), "transformed") == shifted


def test_scrambling_scarce_data_twins_speed_and_couplings_follow_a_drawing(visit):
    page = visit("claims")
    write(page, SEVEN)
    click(page, "choose-data-size")
    assert text(page, "taught-1000-cnn") == "7"
    assert len({text(page, f"taught-{n}-capsnet-detail") for n in (100, 1000, 55000)}) > 1

    click(page, "choose-crowding")
    assert "has one capsule for 7" in text(page, "twin-sentence")
    slide(page, "twin-x", 16)
    assert "poses finds 7 and 7" in text(page, "twin-sentence")

    click(page, "choose-speed")
    for lane in range(4):
        expect(page.get_by_test_id(f"race-{lane}")).to_contain_text("ms, reads 7")

    click(page, "choose-routing")
    words = (text(page, f"couplings-{kind}-words") for kind in ("no_routing", "capsnet"))
    even, routed = (float(each.split()[-1]) for each in words)
    assert even == 0.1 and routed > 0.15
    assert f"{findings('poses')['iterations']['alone']['1']:.1%}" in text(page, "pose-iterations")

    click(page, "choose-scrambling", "cuts-3")
    whole, scrambled = picture(page, "whole"), picture(page, "scrambled")
    click(page, "shuffle")
    assert picture(page, "scrambled") != scrambled
    assert picture(page, "whole") == whole
    click(page, "clear")
    expect(page.get_by_test_id("scrambled-capsnet")).to_be_empty()


def test_a_sample_stands_in_for_a_missing_digit_or_a_twin(visit):
    page = visit("claims")
    click(page, "choose-overlap")
    assert f"{findings('overlap')['shipped']['digit_error']:.1%}" in text(page, "verdict-overlap")
    expect(page.get_by_test_id("partner-3")).to_have_attribute("aria-pressed", "true")
    write(page, THREE)
    assert "It reads 3 and 0" in text(page, "pair-sentence")
    click(page, "partner-3")
    assert "Both of your digits read as 3" in text(page, "pair-hint")
    assert "It reads 3 and 0" in text(page, "pair-sentence")

    click(page, "clear")
    write(page, (*ZERO, (0.64, 0.3), ZERO[0]))
    click(page, "keep-drawing")
    assert "a sample stands in" in text(page, "pair-hint")
    assert "It reads 3 and 0" in text(page, "pair-sentence")
    assert all(pixels(page, f"pair-{name}").any() for name in ("parts", "input", "first", "second"))
    write(page, SEVEN)
    assert "It reads 7 and 0" in text(page, "pair-sentence")

    drag(page, "pair-parts", 300)
    expect(page.get_by_test_id("pair-x")).to_have_value("8")
    click(page, "undo")
    expect(page.get_by_test_id("pair-x")).to_have_value("5")


def test_the_users_digits_and_model_return_whatever_happens_in_the_routing_page(visit):
    page = visit("claims", has_touch=True)
    click(page, "choose-overlap")
    write(page, SEVEN)
    click(page, "partner-2")
    own, link = stored_view(page), page.get_by_test_id("open-routing")
    for leave, meanwhile in (
        (link.tap, lambda: click(page, "clear")),
        (link.click, lambda: page.get_by_test_id("model").select_option("parts")),
        (link.click, lambda: (page.reload(), at_rest(page))),
    ):
        leave()
        routing = page.locator('.lab[data-page="routing"]')
        expect(routing.get_by_test_id("model")).to_have_value("overlap")
        expect(routing.get_by_test_id("prediction")).to_have_text(re.compile("7 2|2 7"))
        meanwhile()
        go_to(page, "Claims")
        assert stored_view(page) == own
