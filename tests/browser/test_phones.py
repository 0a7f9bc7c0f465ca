"""At 390 pixels, by touch: scrolling changes nothing, and a control is in view with its effect."""

import pytest
from playwright.sync_api import expect

from scripts.chromium import at_rest
from tests.browser.actions import click, go_to, stored_view


@pytest.fixture
def phone(visit):
    return lambda path="": visit(path, width=390, height=740, has_touch=True, is_mobile=True)


def swipe(page, testid, right, down):
    """From left of an element's middle, by this many pixels."""
    target, finger = page.get_by_test_id(testid), page.context.new_cdp_session(page)
    target.evaluate("element => element.scrollIntoView({block: 'center'})")
    box = target.bounding_box()
    x, y = box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2
    for n in range(6):
        point = {"x": x + right * n / 5, "y": y + down * n / 5}
        kind = "touchMove" if n else "touchStart"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    # A finger that lifts while moving flings the page on, and the next one would miss its target.
    page.wait_for_timeout(300)
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    at_rest(page)


def test_a_swipe_that_scrolls_moves_no_slider_and_leaves_no_tooltip(phone):
    page = phone()
    click(page, "home.numbers")
    for testid in ("pose-slider-3", "heatmap-c", "voter-5"):
        swipe(page, testid, 0, 120)
        expect(page.get_by_test_id("tooltip")).to_be_hidden()
    assert stored_view(page)["offsets"] == []
    expect(page.get_by_test_id("pose-slider-3")).to_have_value("0")
    swipe(page, "pose-slider-3", 70, 0)
    assert stored_view(page)["offsets"][3] > 0.1
    page.get_by_test_id("pose-slider-4").tap(position={"x": 15, "y": 10})
    assert stored_view(page)["offsets"][4] < -0.2


def test_each_control_is_in_view_with_its_effect(phone):
    def in_view(page, *testids):
        for testid in testids:
            expect(page.get_by_test_id(testid)).to_be_in_viewport(ratio=0.95)

    page = phone()
    in_view(page, "draw-canvas", "prediction")
    for effect, control in (("voter-11", "routing-next"), ("pose-slider-15", "reconstruction")):
        page.get_by_test_id(effect).evaluate("element => element.scrollIntoView({block: 'center'})")
        in_view(page, effect, control)
    page = phone("routing")
    page.get_by_test_id("routing-next").tap()
    for effect in ("variable-b", "heatmap-b", "votes-winner"):
        page.get_by_test_id(effect).evaluate("element => element.scrollIntoView({block: 'center'})")
        in_view(page, effect, "routing-next")


def test_the_menu_closes_after_a_choice(phone, server):
    page = phone(server.url)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebarNavLink").filter(has_text="Pose").first.tap()
    page.wait_for_selector('.lab[data-page="pose"]')
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_a_chosen_theme_outlasts_a_reload_on_another_page(visit, server):
    page = visit(server.url)
    page.get_by_role("button", name="Main menu").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    page.keyboard.press("Escape")
    go_to(page, "Routing")
    page.reload()
    expect(page.locator(".lab")).to_have_attribute("data-theme", "dark")
