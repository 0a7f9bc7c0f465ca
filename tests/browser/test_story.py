"""The story's frame: its steps, their addresses, the guesses, and the app's navigation."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from dashboard.hosts import sitemap
from dashboard.text import LANGUAGES, catalogue
from scripts.chromium import at_rest
from tests.browser.actions import (
    click,
    draw_seven,
    fits_the_window,
    go_to,
    pixels,
    stored_view,
    text,
)

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
STEPS = [key.split(".")[1] for key in catalogue("en") if re.fullmatch(r"steps\..*\.headline", key)]
# Whatever is drawn or written outside the step's own box.
SPILLS = """step => {
    const box = step.getBoundingClientRect();
    const leaves = step.querySelectorAll("h2, h3, p, td, button, input, canvas, svg");
    return [...leaves].filter((leaf) => {
        const {left, right, top, bottom, width} = leaf.getBoundingClientRect();
        const past = [box.left - left, right - box.right, box.top - top, bottom - box.bottom];
        return width && Math.max(...past) > 8;
    }).map((leaf) => leaf.outerHTML.slice(0, 80));
}"""
# Text that is set as mathematics, and opens no entry.
DEAD_SYMBOLS = """() => [...document.querySelectorAll(".lab :is(i, sub, [font-style=italic])")]
    .filter((each) => each.textContent && (!each.closest("[data-term]") || each.closest("a")))
    .map((each) => each.parentElement.textContent)"""


def step_of(page):
    return page.get_by_test_id("story-step").get_attribute("data-step")


def walk(page):
    """Every step in turn, by Next."""
    for name in STEPS:
        assert step_of(page) == name
        expect(page.get_by_test_id("notice")).to_be_hidden()
        yield name
        if name != STEPS[-1]:
            click(page, "story-next")
    expect(page.get_by_test_id("story-next")).to_be_disabled()


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(path=AXE)
    faults = page.evaluate("axe.run('.lab', {resultTypes: ['violations']})")["violations"]
    return [
        (f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", STEPS)
def test_a_step_has_at_most_50_words(language, name):
    words = " ".join(
        catalogue(language)[f"steps.{name}.{key}"] for key in ("headline", "text", "try")
    )
    words = re.sub("<[^>]*>", "", words)
    # A Chinese word has about two characters.
    assert len(re.findall(r"[\u4e00-\u9fff]{1,2}|[A-Za-z\dû][\w'’.,|]*", words, re.ASCII)) <= 50


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_step_fits_1280_by_720(visit, language):
    page = visit(f"story?lang={language}", 1280, 720)
    for name in walk(page):
        assert page.get_by_test_id("story-step").evaluate(SPILLS) == [], name
        assert fits_the_window(page), name


def test_on_a_phone_each_figure_fits_one_screen_with_its_control(visit):
    page = visit("story", 390, 844, has_touch=True, color_scheme="dark")
    bars = 60 + page.locator(".contents").bounding_box()["height"]
    for name in walk(page):
        assert page.get_by_test_id("story-step").evaluate(SPILLS) == [], name
        assert page.locator(".step .figure").bounding_box()["height"] <= 844 - bars, name
        assert serious_faults(page) == [], name


def test_every_step_has_more_behind_it_and_each_symbol_there_is_a_term(visit):
    page, terms = visit("story"), "all => all.map((each) => each.dataset.term)"
    for name in walk(page):
        click(page, "story-further")
        assert text(page, "notes").endswith(catalogue("en")[f"steps.{name}.notes"])
        assert page.evaluate(DEAD_SYMBOLS) == [], name
        if name in sitemap.LESSONS[:6]:
            page.keyboard.press("Tab")
            stops = page.locator('var[tabindex="0"]').evaluate_all(terms)
            assert sorted(stops) == sorted(
                set(page.locator(".lab [data-term]").evaluate_all(terms))
            )


def test_a_symbol_opens_its_entry_by_keyboard_and_by_touch(visit):
    page = visit("equivariance", has_touch=True)
    page.locator(".words var").first.press("Enter")
    expect(page.locator("dialog h2")).to_contain_text("Transformation matrix")
    page.keyboard.press("Escape")
    expect(page.locator("var:focus")).to_have_text("Wij")
    page.locator(".constant var").first.tap()
    expect(page.locator("dialog h2")).to_contain_text("Transformation matrix")


def test_a_guess_is_answered_and_kept(visit):
    page = visit("story")
    click(page, "guess-no", "story-next", "story-previous")
    assert text(page, "guess-answer").startswith("Not quite. The answer is “Yes”. Each detector")
    click(page, "guess-yes")
    assert text(page, "guess-answer").startswith("Right.")


def test_the_readers_digit_follows_them_and_a_clear_example_is_only_lent(visit):
    page = visit("story")
    seven = draw_seven(page)[0, 0]
    click(page, "to-loss")
    assert (pixels(page, "loss-input") - seven).abs().max() < 0.01
    click(page, "fair-digit")
    assert (pixels(page, "loss-input") - seven).abs().max() > 0.5
    click(page, "story-next", "story-previous")
    assert (pixels(page, "loss-input") - seven).abs().max() < 0.01
    click(page, "to-turned", "clear", "to-network")
    assert text(page, "shape-input") == "28×28"  # with no digit left, the example comes back


def test_a_step_has_an_address_and_a_new_tab_resumes_at_the_last_one(visit, bare):
    page = visit("story#step=chance")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{bare.url}story#step=outlier")
    page.goto(f"{bare.url}story#step=graphics")
    expect(page.get_by_test_id("story-step")).to_have_attribute("data-step", "graphics")
    later = page.context.new_page()
    later.goto(f"{bare.url}story")
    at_rest(later)
    assert step_of(later) == "graphics"
    assert later.locator(".seen-step").count() >= 2


def test_each_lessons_address_opens_its_step(visit):
    page = visit("glossary")
    for name in sitemap.LESSONS:
        page.evaluate("page => capsuleLab.go(page)", name)
        step = STEPS[0] if name == "lessons" else name
        expect(page.get_by_test_id("story-step")).to_have_attribute("data-step", step)


@pytest.mark.parametrize(
    ("address", "testid"),
    [
        ("pooling?panel=question", "guess-yes"),
        ("matrices?panel=playground-2", "matrix-P"),
        ("neuron?panel=playground", "squashed"),
        ("face?panel=playground-3", "em-couplings"),
    ],
)
def test_a_lessons_embedded_panel_still_opens_alone(visit, address, testid):
    page = visit(address, 960, 560)
    expect(page.locator("[data-panel]:visible").get_by_test_id(testid)).to_be_visible()


def test_the_app_has_six_entries_and_keeps_a_steps_address_and_the_language(visit, server):
    page = visit(f"{server.url}face", locale="zh-CN")
    entries = page.locator(
        '[data-testid="stTopNavLink"]:visible, [data-testid="stTopNavSection"]:visible'
    )
    expect(entries).to_have_text(["首页", "导读", "场景", "共识", "路由", re.compile("更多")])
    click(page, "story-next")
    page.get_by_test_id("language").select_option("en")
    expect(page.locator(".lab h1")).to_have_text("Story")
    assert step_of(page) == "chance"
    page.reload()
    at_rest(page)
    expect(page.locator(".lab h1")).to_have_text("Story")
    assert step_of(page) == "chance"
    go_to(page, "Glossary")
    expect(page).to_have_url(f"{server.url}glossary?lang=en")
    expect(page.get_by_test_id("model")).to_have_count(0)
    assert stored_view(page)["step"] == "chance"


@pytest.mark.parametrize(("theme", "locale"), [("light", "en-GB"), ("dark", "zh-CN")])
def test_every_page_fits_a_phone_and_has_no_serious_accessibility_fault(visit, theme, locale):
    page, faults = visit("glossary", 390, 844, color_scheme=theme, locale=locale), {}
    for name in (*sitemap.IN_BAR, *sitemap.IN_MENU):
        go_to(page, name)
        expect(page.locator(".lab")).to_have_attribute("data-theme", theme)
        expect(page.get_by_test_id("notice")).to_be_hidden()
        too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
        faults[name] = serious_faults(page) + ["too wide"] * too_wide
    assert {name: found for name, found in faults.items() if found} == {}
