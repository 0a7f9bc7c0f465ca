import re
from html import unescape

import pytest
from PIL import Image
from playwright.sync_api import expect

from dashboard.text import LANGUAGES
from scripts.chromium import at_rest
from tests.browser.actions import click, downloaded, text


def test_the_site_saves_slides_and_shows_an_embedded_panel_alone(visit, host):
    page = visit(f"{host.site}agreement/")
    click(page, "routing-previous", "teach")
    with Image.open(downloaded(page, "gif-guesses")) as gif:
        assert gif.n_frames == 3
    click(page, "teach", "embed-guesses")
    snippet = page.get_by_test_id("link").input_value()

    framed = visit(unescape(re.search(r'src="([^"]+)"', snippet)[1]))
    expect(framed.locator("[data-panel]:visible")).to_have_attribute("data-panel", "guesses")
    expect(framed.locator(".site-bar nav")).to_be_hidden()
    assert text(framed, "sentence") == text(page, "sentence")
    framed.keyboard.press("PageDown")
    assert text(framed, "iteration") == "Iteration 3 of 3"


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_clicker_runs_through_the_whole_story_on_the_site(visit, host, language):
    page = visit(f"{host.site}lessons/?lang={language}", 1280, 720)
    click(page, "teach", "story-present")
    for _ in range(50):
        page.keyboard.press("PageDown")
        at_rest(page)
        expect(page.get_by_test_id("notice")).to_be_hidden()
    expect(page.get_by_test_id("story-step")).to_have_attribute("data-step", "next")
    assert page.get_by_test_id("copy-poses").first.inner_text().startswith("7")
