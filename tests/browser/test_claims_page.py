import json
import re

import pytest
from playwright.sync_api import expect

from capsule_core.experiments import shipped
from scripts.chromium import SEVEN, at_rest, draw
from tests.browser.actions import click, go_to, stored_view, text

THREE = ((0.3, 0.22), (0.6, 0.18), (0.66, 0.34), (0.46, 0.48), (0.7, 0.62), (0.6, 0.8), (0.3, 0.8))
CLAIMS = ("transformations", "scrambling", "data-size", "overlap", "crowding", "speed", "routing")
ZERO = ((0.5, 0.2), (0.36, 0.3), (0.3, 0.5), (0.36, 0.7), (0.5, 0.8), (0.64, 0.7), (0.7, 0.5))


def choose(page, claim):
    page.get_by_test_id(f"choose-{claim}").press("Enter")
    at_rest(page)


def picture(page, testid):
    at_rest(page)
    return page.get_by_test_id(testid).evaluate("canvas => canvas.toDataURL()")


@pytest.mark.parametrize(
    "options", [{}, {"width": 390, "height": 800, "locale": "zh-CN", "color_scheme": "dark"}]
)
def test_every_claim_opens_by_keyboard_with_a_verdict_and_fits_the_screen(visit, options):
    page = visit("claims", **options)
    for claim in CLAIMS:
        choose(page, claim)
        expect(page.get_by_test_id(f"verdict-{claim}")).to_be_visible()
        expect(page.get_by_test_id(f"verdict-{claim}")).to_contain_text(re.compile("Rule:|规则："))
        expect(page.get_by_test_id(f"claim-{claim}").locator(".main-svg").first).to_be_visible()
        assert page.locator(".lab").evaluate("lab => lab.scrollWidth <= lab.clientWidth")


def test_four_networks_follow_a_drawing_and_a_link_restores_its_change(visit):
    page = visit("claims")
    draw(page, SEVEN)
    upright = picture(page, "transformed")
    for kind in ("capsnet", "no_routing", "cnn", "parts"):
        expect(page.get_by_test_id(f"transformed-{kind}")).to_have_text("7")
    page.get_by_test_id("claim-rotation").press("End")
    turned = picture(page, "transformed")
    assert turned != upright

    page.get_by_test_id("copy-link").click()
    assert picture(visit(page.get_by_test_id("link").input_value()), "transformed") == turned


def test_shuffling_changes_only_the_scrambled_digit_and_clearing_empties_both(visit):
    page = visit("claims")
    choose(page, "scrambling")
    page.get_by_test_id("cuts-3").click()
    whole, scrambled = picture(page, "whole"), picture(page, "scrambled")
    page.get_by_test_id("shuffle").click()
    assert picture(page, "scrambled") != scrambled
    assert picture(page, "whole") == whole
    page.get_by_test_id("clear").click()
    expect(page.get_by_test_id("scrambled-capsnet")).to_be_empty()


def test_two_drawn_digits_are_read_and_open_in_the_routing_page(visit):
    page = visit("claims")
    choose(page, "overlap")
    result = json.loads((shipped.results_folder() / "overlap.json").read_text())
    error = result["findings"]["shipped"]["digit_error"]
    expect(page.get_by_test_id("verdict-overlap")).to_contain_text(f"{error:.1%}")

    draw(page, (*ZERO, (0.64, 0.3), ZERO[0]))
    page.get_by_test_id("keep-drawing").click()
    draw(page, SEVEN)
    expect(page.get_by_test_id("pair-sentence")).to_contain_text("It reads 7 and 0")

    page.get_by_test_id("pair-parts").hover()
    page.mouse.down()
    page.mouse.move(2000, 400)
    page.mouse.up()
    expect(page.get_by_test_id("pair-x")).to_have_value("8")
    pair = picture(page, "pair-input")

    page.get_by_test_id("open-routing").click()
    expect(page.locator('.lab[data-page="routing"] [data-testid="model"]')).to_have_value("overlap")
    page.reload()
    at_rest(page)
    page.get_by_test_id("stTopNavLink").filter(has_text="Claims").first.click()
    expect(page.locator('.lab[data-page="claims"] [data-testid="model"]')).to_have_value("mnist")
    assert picture(page, "pair-input") == pair


def test_twins_share_one_capsule_and_scarce_data_and_speed_can_be_tried(visit):
    page = visit("claims")
    choose(page, "crowding")
    draw(page, SEVEN)
    expect(page.get_by_test_id("twin-sentence")).to_contain_text("The longest capsule is 7")
    choose(page, "data-size")
    expect(page.get_by_test_id("taught-1000-cnn")).to_have_text("7")
    assert len({text(page, f"taught-{n}-capsnet-detail") for n in (100, 1000, 55000)}) > 1
    choose(page, "speed")
    for lane in range(4):
        expect(page.get_by_test_id(f"race-{lane}")).to_contain_text("ms, reads 7")


def test_a_drawn_three_gets_a_partner_of_another_class(visit):
    page = visit("claims")
    choose(page, "overlap")
    expect(page.get_by_test_id("partner-3")).to_have_attribute("aria-pressed", "true")
    draw(page, THREE)
    expect(page.get_by_test_id("pair-sentence")).to_contain_text("It reads 3 and 0")
    click(page, "partner-3")
    assert "Both of your digits read as 3" in text(page, "pair-hint")
    assert "It reads 3 and 0" in text(page, "pair-sentence")


def test_the_users_digits_and_model_return_whatever_happens_in_the_routing_page(visit):
    page = visit("claims", has_touch=True)
    choose(page, "overlap")
    draw(page, SEVEN)
    click(page, "partner-2")
    own, button = stored_view(page), page.get_by_test_id("open-routing")
    for leave, meanwhile, back in (
        (button.dblclick, lambda: None, "Claims"),
        (button.tap, lambda: click(page, "clear"), "Claims"),
        (button.click, lambda: page.get_by_test_id("model").select_option("parts"), "Pose"),
    ):
        leave()
        routing = page.locator('.lab[data-page="routing"]')
        expect(routing.get_by_test_id("model")).to_have_value("overlap")
        expect(routing.get_by_test_id("prediction")).to_have_text(re.compile("7 2|2 7"))
        meanwhile()
        go_to(page, back)
        assert stored_view(page) == own


def test_couplings_move_only_where_there_is_routing(visit):
    page = visit("claims")
    choose(page, "routing")
    draw(page, SEVEN)
    at_rest(page)
    words = (text(page, f"couplings-{kind}-words") for kind in ("no_routing", "capsnet"))
    even, routed = (float(each.split()[-1]) for each in words)
    assert even == 0.1
    assert routed > 0.15


def test_on_a_phone_the_canvas_is_in_view_with_the_answers(visit):
    page = visit("claims", width=390, height=800, has_touch=True)
    # With a pixel to spare: scrolling is by whole pixels, and layout is not.
    scroll = "canvas => { canvas.style.scrollMarginTop = '1px'; canvas.scrollIntoView(); }"
    page.get_by_test_id("draw-canvas").evaluate(scroll)
    for part in ("draw-canvas", "claim-rotation", "transformed-cnn"):
        expect(page.get_by_test_id(part)).to_be_in_viewport(ratio=1)
