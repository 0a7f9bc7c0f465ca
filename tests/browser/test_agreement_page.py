import pytest
import torch
from playwright.sync_api import expect
from torch.testing import assert_close

from capsule_core import load_model
from capsule_core.experiments import shipped
from scripts.chromium import at_rest
from tests.browser.actions import click, draw_seven, number, numbers, pixels, plotted, slide, text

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


@pytest.mark.parametrize(("width", "height"), [(1440, 900), (1280, 720)])
def test_home_leads_to_one_screen_on_which_a_clear_digits_parts_agree(visit, width, height):
    page = visit(width=width, height=height)
    page.get_by_test_id("to-agreement").click()
    page.wait_for_selector('.lab[data-page="agreement"]')
    at_rest(page)
    assert page.get_by_test_id("stTopNavLink").nth(1).inner_text() == "Agreement"
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight <= main.clientHeight")
    assert int(text(page, "accord-winner")[0]) >= 6 and int(text(page, "accord-rival")[0]) <= 2
    assert "predict the same" in text(page, "sentence")


def test_guesses_links_and_arrows_are_the_networks_own(visit, parts):
    page = visit("agreement")
    trace = parts.trace(draw_seven(page))
    page.get_by_test_id("rival").select_option("3")
    at_rest(page)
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
    click(page, "mislead")
    (slot,) = (
        n for n in SLOTS if page.get_by_test_id(f"part-{n}").get_attribute("aria-pressed") == "true"
    )
    assert widths(page, "winner")[slot] < before[slot] / 2
    assert (text(page, "prediction"), voters(page)) == (answer, shown)
    assert "votes it out" in text(page, "sentence")

    page.get_by_test_id(f"part-{slot}").press("Enter")
    at_rest(page)
    assert widths(page, "winner") == pytest.approx(before, abs=0.01)
    click(page, *["mislead"] * 15)
    assert text(page, "prediction") != answer == text(page, "favourite")
    assert "gives way" in text(page, "sentence")


def test_a_slant_changes_every_guess_and_each_prepared_case_tells_its_story(visit):
    page = visit("agreement")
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
