import json

import pytest
from playwright.sync_api import expect

from capsule_core.experiments import shipped
from scripts.chromium import SEVEN, at_rest, draw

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
        if claim != "crowding":
            expect(page.get_by_test_id(f"claim-{claim}").locator(".main-svg").first).to_be_visible()
        assert page.locator(".lab").evaluate("lab => lab.scrollWidth <= lab.clientWidth")


def test_three_networks_follow_a_drawing_and_a_link_restores_its_change(visit):
    page = visit("claims")
    draw(page, SEVEN)
    upright = picture(page, "transformed")
    for kind in ("capsnet", "no_routing", "cnn"):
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


def test_twins_share_one_capsule(visit):
    page = visit("claims")
    choose(page, "crowding")
    draw(page, SEVEN)
    expect(page.get_by_test_id("twin-sentence")).to_contain_text("The longest capsule is 7")
