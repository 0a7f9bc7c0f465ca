import pytest
import torch
from playwright.sync_api import expect
from torch.testing import assert_close

from capsule_core import load_model
from capsule_core.experiments import shipped
from scripts.chromium import at_rest, draw
from tests.browser.actions import (
    click,
    drag,
    draw_seven,
    fits_the_window,
    go_to,
    number,
    numbers,
    pixels,
    plotted,
    slide,
    stored_view,
    text,
)

SLOTS = range(8)


@pytest.fixture(scope="module")
def parts():
    return load_model("parts").requires_grad_(False)


def voters(page):
    return [
        int(page.get_by_test_id(f"part-{n}").get_attribute("aria-label").split()[2]) for n in SLOTS
    ]


def widths(page, side):
    share = "i => i.getBoundingClientRect().width / i.parentElement.getBoundingClientRect().width"
    return [page.get_by_test_id(f"link-{side}-{n}").evaluate(share) for n in SLOTS]


def framed(page):
    return [
        n for n in SLOTS if page.get_by_test_id(f"part-{n}").get_attribute("aria-pressed") == "true"
    ]


def test_one_screen_shows_that_a_clear_digits_parts_agree(visit):
    page = visit("agreement")
    assert int(text(page, "accord-winner")[0]) >= 6 and int(text(page, "accord-rival")[0]) <= 2
    assert "predict the same" in text(page, "sentence")
    assert "validation" not in page.locator(".lab").inner_text()
    for width, height in ((1440, 900), (1280, 720), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        assert fits_the_window(page), width
    click(page, "agreement.experiments")
    page.get_by_text("How we know").click()
    assert "validation digits" in page.locator(".lab").inner_text()


def test_guesses_links_and_arrows_are_the_networks_own(visit, parts):
    page = visit("agreement")
    trace = parts.trace(draw_seven(page))
    click(page, "agreement.experiments")
    page.get_by_test_id("rival").select_option("3")
    at_rest(page)
    click(page, "agreement.arrows")
    shown = voters(page)
    for side, j in (("winner", 7), ("rival", 3)):
        guess = parts.decode(trace.u_hat[0, shown[:1]], torch.tensor([j]))[0, 0]
        # Outside its own part, a guess is its decoded vote at one brightness.
        bare = trace.images[0, 0] == 0
        on_screen = pixels(page, f"guess-{side}-0")[bare]
        assert_close(
            on_screen, guess[bare] * on_screen.max() / guess[bare].max(), atol=0.02, rtol=0
        )
        assert plotted(page, f"arrows-{side}", "x")[-1] == pytest.approx(
            float(trace.s[0, 2, j].norm()), abs=1e-3
        )

    for k in (2, 1, 0):
        assert widths(page, "winner") == pytest.approx(trace.c[0, k, shown, 7].tolist(), abs=0.01)
        assert widths(page, "rival") == pytest.approx(trace.c[0, k, shown, 3].tolist(), abs=0.01)
        assert number(page, "length-winner") == pytest.approx(
            float(trace.lengths[0, k, 7]), abs=0.006
        )
        page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowRight")
    page.get_by_test_id("link-winner-2").hover()
    *_, b, c = numbers(page.get_by_test_id("tooltip").locator("tr").nth(1).locator("td"))
    assert [b, c] == pytest.approx(
        [float(x[0, 1, shown[2], 7]) for x in (trace.b, trace.c)], abs=2e-4
    )


def test_one_wrong_part_is_voted_out_and_many_change_the_answer(visit):
    page = visit("agreement")
    answer, shown, before = text(page, "prediction"), voters(page), widths(page, "winner")
    click(page, "agreement.experiments", "mislead")
    (slot,) = framed(page)
    assert widths(page, "winner")[slot] < before[slot] / 2
    assert (text(page, "prediction"), voters(page)) == (answer, shown)
    assert "votes it out" in text(page, "sentence")

    page.get_by_test_id(f"part-{slot}").press("Enter")
    at_rest(page)
    assert widths(page, "winner") == pytest.approx(before, abs=0.01)
    click(page, *["mislead"] * 15)
    assert text(page, "prediction") != answer == text(page, "favourite")
    assert "gives way" in text(page, "sentence")


def test_undo_takes_back_a_wrong_part_a_slider_and_reset_and_leaves_the_drawing(visit):
    page = visit("agreement")
    draw_seven(page)
    drawing = stored_view(page)["source"]
    click(page, "agreement.experiments", "part-5")
    drag(page, "agreement.slant", 40)
    slant = page.get_by_test_id("agreement.slant").input_value()
    click(page, "agreement-reset")
    states = []
    for _ in range(4):
        states.append((framed(page), page.get_by_test_id("agreement.slant").input_value()))
        assert stored_view(page)["source"] == drawing
        click(page, "undo")
    assert states == [([], "0"), ([5], slant), ([5], "0"), ([], "0")] and slant != "0"

    # A wrong part stays within reach, though another stroke makes other parts the strongest.
    click(page, "part-5")
    wrong = voters(page)[5]
    draw(page, [(0.15, 0.85), (0.85, 0.85), (0.85, 0.5)])
    at_rest(page)
    assert [voters(page)[slot] for slot in framed(page)] == [wrong]


def test_a_slant_changes_every_guess_and_each_prepared_case_tells_its_story(visit):
    page = visit("agreement")
    click(page, "agreement.experiments")
    before = [pixels(page, f"guess-winner-{n}") for n in SLOTS]
    slide(page, "agreement.slant", 0.3)
    assert all((pixels(page, f"guess-winner-{n}") - before[n]).abs().max() > 0.05 for n in SLOTS)

    for case, words in {
        "ambiguous": "torn",
        "scrambled": "No digit",
        "overturned": "changed the answer",
    }.items():
        click(page, f"case-{case}")
        expect(page.get_by_test_id("sentence")).to_contain_text(words)
        assert text(page, "prediction") == str(shipped.agreement().cases[case].winner)
    click(page, "routing-previous", "routing-previous")
    assert (text(page, "crown-winner"), text(page, "crown-rival")) == ("", "Leads")
    click(page, "clear")
    assert not pixels(page, "guess-winner-0").any() and text(page, "prediction") == ""


def test_neither_a_prepared_case_nor_the_network_of_parts_follows_a_link_to_home(visit):
    page = visit("agreement")
    click(page, "agreement.experiments", "case-scrambled", "copy-link")
    received = visit(page.get_by_test_id("link").input_value())
    assert "No digit" in text(received, "sentence")
    go_to(received, "Home")
    assert received.get_by_test_id("model").input_value() == "mnist"
    assert (text(received, "prediction-remark"), stored_view(received)["source"]) == ("", None)


@pytest.mark.parametrize(
    ("panel", "needed"),
    [
        ("guesses", ("draw-canvas", "guess-rival-7")),
        ("outlier", ("mislead", "guess-rival-7", "sentence")),
        ("arrows", ("draw-canvas", "arrows-rival", "routing-next")),
    ],
)
def test_an_embedded_panel_brings_what_it_needs(visit, panel, needed):
    page = visit(f"agreement?panel={panel}", width=960, height=560)
    for testid in needed:
        expect(page.get_by_test_id(testid)).to_be_in_viewport(ratio=0.95)


def test_on_a_phone_the_controls_share_a_screen_with_the_board_and_one_tap_explains_a_guess(visit):
    page = visit("agreement", width=390, height=740, has_touch=True, is_mobile=True)
    click(page, "agreement.experiments")
    page.get_by_test_id("agreement.slant").evaluate("input => input.scrollIntoView({block: 'end'})")
    for testid in ("sentence", "routing-next", "guess-rival-7", "mislead", "agreement.slant"):
        expect(page.get_by_test_id(testid)).to_be_in_viewport(ratio=0.95)
    for slot in (1, 6):
        page.get_by_test_id(f"guess-winner-{slot}").tap()
        at_rest(page)
        assert text(page, "tooltip").startswith(f"Part {voters(page)[slot]}\n")
