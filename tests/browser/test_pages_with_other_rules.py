import pytest
from playwright.sync_api import expect

from capsule_core import load_model
from tests.browser.actions import click, draw_seven, go_to, numbers, text

MODELS = {"dynamic": "parts", "attention": "parts-attention", "em": "parts-em"}


def test_three_rules_read_one_drawing_and_em_opens_in_the_debugger(visit):
    page = visit("rules")
    image = draw_seven(page)
    traces = {rule: load_model(name).trace(image) for rule, name in MODELS.items()}
    inked = traces["em"].windows.cut(image).sum(dim=(2, 3))[0].topk(8).indices.sort().values
    for k in (2, 1):
        for rule, trace in traces.items():
            shown = numbers(page.get_by_test_id(f"rule-{rule}").locator(".share"))
            expected = trace.c[0, min(k, trace.iterations - 1), inked, 7].tolist()
            assert (trace.rule.name, text(page, f"answer-{rule}")) == (rule, "7")
            assert shown == pytest.approx(expected, abs=0.006)
        click(page, "routing-previous")
    expect(page.get_by_test_id("em-winner").locator("ellipse")).to_have_count(2)

    page.get_by_test_id("debug-em").click()
    expect(page.get_by_test_id("line-4")).to_contain_text("M-step")

    go_to(page, "Agreement")
    page.get_by_test_id("model").select_option("parts-attention")
    expect(page.get_by_test_id("sentence")).to_contain_text("no loop")
    assert page.get_by_test_id("model").locator("option").all_inner_texts() == [*MODELS.values()]


def test_a_columns_picture_and_its_label_are_of_one_digit_while_another_leads(visit):
    page = visit("rules")
    click(page, "samples", "sample-hard-1")
    winner = text(page, "answer-dynamic")
    click(page, "routing-previous", "routing-previous")
    assert text(page, "answer-dynamic") == winner
    assert "still behind" in text(page, "lengths-dynamic")


@pytest.mark.parametrize(("name", "panel"), [("rules", "rules"), ("train", "curves")])
def test_teach_presents_a_panel(visit, name, panel):
    page = visit(name)
    click(page, "teach", f"present-{panel}")
    expect(page.locator("[data-panel]:visible")).to_have_attribute("data-panel", panel)


def test_in_the_plane_only_em_throws_out_a_far_vote_that_points_the_right_way(visit):
    page = visit("rules?panel=plane")

    def is_out(rule):
        return numbers(page.get_by_test_id(f"{rule}-couplings").locator("tr + tr td"))[-1] < 0.25

    assert [is_out(rule) for rule in MODELS] == [True, True, True]
    click(page, "votes-far")
    assert [is_out(rule) for rule in MODELS] == [False, False, True]
