import json

import pytest
import torch
from playwright.sync_api import expect
from websockets.sync.client import connect

from capsule_core import load_model
from capsule_core.training.evaluation import evaluate
from capsule_core.training.playground import digits
from dashboard.models.training_runs import MOST_KEPT
from dashboard.models.wire import to_frame
from scripts.chromium import at_rest
from tests.browser.actions import (
    click,
    draw_seven,
    go_to,
    number,
    pixels,
    plotted,
    slide,
    text,
)

STEPS_ON_THE_PAGE = r"""[".sentence", ".train-transport .readout"].map(
    (place) => document.querySelector(place).textContent.match(/\d+/)[0])"""


def reaches(page, step):
    expect(page.get_by_test_id("sentence")).to_contain_text(f"After {step} steps", timeout=120_000)
    at_rest(page)


def download(page):
    with page.expect_download() as event:
        page.get_by_test_id("train-download").click()
    return event.value.suggested_filename, event.value.path()


def test_a_run_learns_the_users_digit_and_is_scrubbed_kept_opened_and_compared(visit):
    page = visit("train")
    image = draw_seven(page)
    assert "knows nothing" in text(page, "sentence")
    untrained = pixels(page, "guess-winner-0")

    click(page, "train-play")
    expect(page.get_by_test_id("sentence")).to_contain_text("After", timeout=120_000)
    click(page, "train-play")
    expect(page.get_by_test_id("train-play")).to_have_text("Play")
    slide(page, "train-frame", 7)
    click(page, "train-step")
    # Both numbers are read at one moment, while the frames are still on their way.
    while (steps := page.evaluate(STEPS_ON_THE_PAGE)) != ["42", "42"]:
        assert steps[0] == steps[1]
        reaches(page, 42)
    assert "parts agree on a 7" in text(page, "sentence")

    name, path = download(page)
    assert name == "parts-dynamic-seed-0-step-42.safetensors"
    network = load_model(path)
    length = float(network(image)[0, 7].norm().detach())
    assert number(page, "length-winner") == pytest.approx(length, abs=0.006)
    accuracy = plotted(page, "train-accuracy", "y", 1)
    assert accuracy[0] < 0.2 and len(accuracy) == 9
    assert accuracy[-1] == pytest.approx(
        1 - evaluate(network, digits("held_out")).error_rate, abs=0.005
    )

    slide(page, "train-frame", 0)
    assert torch.equal(pixels(page, "guess-winner-0"), untrained)
    slide(page, "train-frame", 8)
    page.get_by_test_id("open-agreement").click()
    expect(page.locator('[data-page="agreement"] [data-testid="model"]')).to_contain_text("step-42")
    for name in ("Home", "Routing", "Pose", "Model"):
        go_to(page, name)
        assert page.get_by_test_id("model").input_value().endswith("step-42")
        assert text(page, "notice") == ""

    go_to(page, "Train")
    click(page, "train-rule-em", "train-step")
    reaches(page, 3)
    assert download(page)[0] == "parts-em-seed-0-step-3.safetensors"
    click(page, "train-reset")
    page.reload()
    at_rest(page)
    assert plotted(page, "train-loss", "x", 1).tolist() == [0]
    assert f"(Rule: Dynamic): {accuracy[-1]:.1%} accuracy at step 42" in text(page, "last-run")
    assert plotted(page, "train-accuracy", "y", 0) == pytest.approx(accuracy, abs=1e-4)

    page.get_by_test_id("train-seed").fill("-3")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("train-seed")).to_have_value("0")
    assert "from 0 to 9999" in text(page, "notice")


def test_a_run_that_the_server_has_dropped_comes_back_under_the_pen(visit, bare):
    page = visit("train")
    with connect(bare.live_url, proxy=None) as others:
        for seed in range(100, 100 + MOST_KEPT):
            others.send(
                json.dumps({"id": 1, "call": "train", "request": {"choices": {"seed": seed}}})
            )
            others.recv(timeout=60)
    before = pixels(page, "guess-winner-0")
    draw_seven(page)
    expect(page.get_by_test_id("sentence")).to_contain_text("knows nothing")
    at_rest(page)
    assert not torch.equal(pixels(page, "guess-winner-0"), before)
    assert text(page, "notice") == ""


def test_a_frame_that_fails_is_explained_and_leaves_those_before_it(visit):
    page, is_full = visit("train"), True

    def relay(browser_side):
        server_side = browser_side.connect_to_server()

        def answer(message):
            asked = json.loads(message)
            if is_full and asked.get("call") == "train" and asked["request"]["frame"] >= 2:
                error = {"code": "training_disk_full"}
                return browser_side.send(to_frame({"id": asked["id"], "error": error}))
            server_side.send(message)

        browser_side.on_message(answer)

    page.route_web_socket("**/*", relay)
    page.reload()
    click(page, "train-step")
    reaches(page, 3)
    click(page, "train-play")
    expect(page.get_by_test_id("notice")).to_contain_text("disk is full")
    expect(page.get_by_test_id("train-play")).to_have_text("Play")
    assert plotted(page, "train-loss", "x", 1).tolist() == [0, 3]
    assert "After 3 steps" in text(page, "sentence")

    is_full = False
    click(page, "train-step")
    reaches(page, 6)
    assert text(page, "notice") == ""
