from dataclasses import replace

import pytest
import torch
from playwright.sync_api import expect

import capsule_lab as lab
from scripts.chromium import at_rest
from tests.browser.actions import click, downloaded, number, text
from tests.own_network.other_networks import SENTENCES, WORDS, Colour, Em, Text, pictures

SEVEN = lab.render_strokes([[(0, 0), (10, 0), (4, 14)]])[None]
ONE = lab.render_strokes([[(0, 0), (0, 14)]])[None]


@pytest.fixture
def opened(browser, tmp_path):
    """Open a trace's file, or a file's bytes, offline. Any request or script error fails."""
    contexts, faults = [], []

    def open_file(trace, **options):
        path = tmp_path / "t.html"
        path.write_bytes(trace) if isinstance(trace, bytes) else lab.save_html(trace, path)
        contexts.append(browser.new_context(offline=True, **{"locale": "en-GB", **options}))
        page = contexts[-1].new_page()
        own = ("blob:", "data:", path.as_uri())
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(path.as_uri())
        at_rest(page)
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert faults == []


def test_a_file_opens_before_the_loop_and_steps_through_its_numbers(opened, shipped):
    trace = shipped.trace(SEVEN)
    page = opened(trace)
    assert text(page, "prediction") == "7"
    expect(page.get_by_test_id("line-2")).to_have_attribute("aria-current", "step")
    click(page, "routing-next")
    expect(page.get_by_test_id("line-4")).to_have_attribute("aria-current", "step")
    click(page, "next-iteration", "tab-support", "tab-convergence", "tab-pair")
    i = int(page.get_by_test_id("voter").input_value())
    assert number(page, "pair-c") == pytest.approx(trace.c[0, 1, i, 7].item(), abs=1e-3)
    weight = page.get_by_test_id("pair-row-0").locator("td").first.get_attribute("title")
    assert float(weight) == pytest.approx(shipped.W[i, 7, 0, 0].item(), rel=1e-3)
    click(page, "teach")
    assert downloaded(page, "png-maps").read_bytes().startswith(b"\x89PNG")


def test_a_file_follows_the_browser_and_keeps_its_step_through_a_switch(opened, shipped):
    page = opened(shipped.trace(SEVEN), locale="zh-CN", color_scheme="dark")
    expect(page.locator(".lab")).to_have_attribute("data-theme", "dark")
    expect(page.get_by_test_id("tab-export")).to_have_text("导出")
    click(page, "routing-next")
    page.get_by_test_id("language").select_option("en")
    page.get_by_test_id("theme").select_option("light")
    expect(page.locator(".lab")).to_have_attribute("data-theme", "light")
    expect(page.get_by_test_id("iteration")).to_have_text("Iteration 1 of 3")


def test_class_names_stay_text(opened, shipped):
    names = [f"</script><!--<img src=x onerror=alert({n})>{{content}}" for n in range(10)]
    page = opened(replace(shipped.trace(SEVEN), class_names=names))
    click(page, "tab-pair", "tab-support", "tab-convergence")
    assert page.get_by_test_id("prediction").text_content() == names[7]
    expect(page.locator("img")).to_have_count(0)


def test_a_batch_has_a_choice_of_example(opened, shipped):
    page = opened(shipped.trace(torch.cat([SEVEN, ONE])))
    page.get_by_test_id("example").select_option("1")
    expect(page.get_by_test_id("prediction")).to_have_text("1")


def test_a_bare_routing_opens(opened):
    u_hat = torch.ones(1, 4, 3, 2) * torch.tensor([[0.1], [0.2], [1.0]])
    page = opened(lab.route(u_hat, 2))
    click(page, "next-iteration", "tab-pair", "tab-support", "tab-convergence", "tab-export")
    assert text(page, "prediction") == "2"


def test_an_exported_page_opens_on_the_view_as_it_was_and_names_its_origin(opened, visit):
    app = visit("routing")
    app.get_by_test_id("model").select_option("overlap")
    expect(app.locator(".prediction.two")).to_be_visible()
    app.get_by_test_id("iterations").select_option("5")
    app.get_by_test_id("output").select_option("3")
    click(app, "next-iteration", "routing-next", "tab-export")
    page = opened(downloaded(app, "export-html").read_bytes())
    assert (text(page, "iteration"), text(page, "votes-name")) == ("Iteration 2 of 5", "overlap")
    assert page.get_by_test_id("output").input_value() == "3"
    for testid in ("variables", "prediction", "prediction-detail"):
        assert text(page, testid) == text(app, testid)


def test_a_report_shows_what_is_wrong_and_opens_a_layer_of_its_tree(opened):
    report = lab.diagnose(Colour(scale=10), pictures(4), class_names=["<img src=x>", *"bcde"])
    page = opened(report)
    expect(page.locator('[data-code="saturated"]').first).to_contain_text("parts.W")
    expect(page.get_by_test_id("tree")).to_have_count(2)
    expect(page.get_by_test_id("measure-unevenness")).to_contain_text(
        f"{report.layers[1].unevenness:.3f}"
    )
    click(page, "input-1-3")
    page.get_by_test_id("tree-layer").nth(2).press("Enter")  # the right tree's first layer
    click(page, "next-iteration", "routing-next", "tab-support", "tab-convergence", "tab-pair")
    i, j = (int(page.get_by_test_id(name).input_value()) for name in ("voter", "output"))
    own = report.examples[3][0].c[0, 1, i, j].item()
    assert number(page, "pair-c") == pytest.approx(own, abs=1e-3)
    expect(page.locator("img")).to_have_count(0)


def test_a_historys_slider_goes_back_through_the_run(opened):
    net = Colour(scale=10)
    history = lab.History(net, pictures(4))
    history.record(0)
    net.load_state_dict(Colour().state_dict())
    history.record(50)
    page = opened(history)
    expect(page.get_by_test_id("findings")).to_contain_text("Nothing wrong")
    links = page.get_by_test_id("tree").first.inner_html()
    page.get_by_test_id("diagnosis.step").fill("0")
    expect(page.locator('[data-code="saturated"]')).to_have_count(2)
    assert page.get_by_test_id("tree").first.inner_html() != links


def test_another_rules_layers_are_shown_in_chinese(opened):
    page = opened(lab.capture_layers(Em(), pictures(2)), locale="zh-CN")
    expect(page.locator('[data-code="other_rule"]').first).to_contain_text("加权平均")
    page.get_by_test_id("tree-layer").first.click()
    click(page, "next-iteration", "tab-support", "tab-convergence", "tab-pair", "tab-export")


def test_words_name_the_voters_of_a_tree(opened):
    page = opened(lab.diagnose(Text(), SENTENCES, vocabulary=WORDS))
    page.get_by_test_id("input-0").select_option("1")
    expect(page.get_by_test_id("tree").first.locator(".name").nth(1)).to_have_text("dog")
