"""The main job in Firefox and in WebKitGTK. `make test-browsers` runs it; plain pytest does not."""

import pytest
from selenium.webdriver import Keys

import capsule_lab as lab
from dashboard.text import say
from scripts.chromium import SEVEN
from scripts.other_browsers import firefox, webkit
from tests.other_browsers.tab import Tab


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request):
    with request.param() as driver:
        driver.set_window_size(1440, 1000)
        yield Tab(driver)


@pytest.mark.parametrize("where", ["server", "host"], ids=["app", "site"])
def test_you_can_draw_a_seven_follow_its_routing_move_its_pose_and_share_it(tab, where, request):
    running = request.getfixturevalue(where)
    tab.open(f"{running.url if where == 'server' else running.site}?lang=en")
    tab.drag("draw-canvas", [(0.5, 0.2), (0.5, 0.8)])
    assert tab.text("prediction") == "1"  # so the 7 below is not left over from the opening digit
    tab.click("clear")
    tab.drag("draw-canvas", SEVEN)
    assert tab.text("prediction") == "7"

    couplings = tab["coupling"].get_property("innerHTML")
    tab.click("routing-previous")
    assert tab.text("iteration") == "Iteration 2 of 3"
    assert tab["coupling"].get_property("innerHTML") != couplings

    unmoved = tab.pixels("reconstruction")
    tab.drag("pose-slider-3", [(0.5, 0.5), (0.9, 0.5)])
    assert float(tab["pose-slider-3"].get_property("value")) > 0.1
    moved = tab.pixels("reconstruction")
    assert moved != unmoved

    tab.click("copy-link")
    link = tab["link"].get_property("value")
    assert say("en", "shell.link.copied") in tab.find("dialog").text
    tab["link"].send_keys(Keys.ESCAPE)
    tab.click("routing-previous", "clear")  # the tab remembers this view, and the link must win
    tab.open(link)
    assert (tab.text("prediction"), tab.text("iteration")) == ("7", "Iteration 2 of 3")
    assert tab.pixels("reconstruction") == moved

    tab.go_to("routing")
    tab.click("routing-next")
    assert tab["line-7"].get_attribute("aria-current") == "step"

    tab.go_to("agreement")
    assert tab.text("prediction") == "7"
    assert int(tab.text("accord-winner")[0]) > int(tab.text("accord-rival")[0])
    assert tab.pixels("guess-winner-0") != tab.pixels("guess-rival-0")
    assert tab.text("notice") == ""


def test_a_saved_file_opens_and_steps(tab, shipped, tmp_path):
    lab.save_html(shipped.trace(lab.render_strokes([SEVEN])[None]), tmp_path / "t.html")
    tab.open((tmp_path / "t.html").as_uri())
    assert tab.text("prediction") == "7"
    tab.click("routing-next")
    assert tab["line-4"].get_attribute("aria-current") == "step"
