import json

import pytest
import torch
from playwright.sync_api import expect
from websockets.sync.client import connect

from capsule_core import load_model
from capsule_core.training.evaluation import evaluate
from capsule_core.training.playground import digits
from dashboard.models.training_runs import MOST_KEPT
from scripts.chromium import at_rest
from tests.browser.actions import (
    click,
    downloaded,
    draw_seven,
    go_to,
    number,
    pixels,
    plotted,
    slide,
    text,
)


def reaches(page, step):
    expect(page.get_by_test_id("sentence")).to_contain_text(f"After {step} steps", timeout=120_000)
    at_rest(page)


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
    reaches(page, 42)
    assert "parts agree on a 7" in text(page, "sentence")

    network = load_model(downloaded(page, "train-download"))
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
    assert "The last run (Rule: Dynamic)" in text(page, "last-run")
    assert plotted(page, "train-accuracy", "y", 0).tolist() == accuracy.tolist()
    click(page, "train-reset")
    assert plotted(page, "train-loss", "x", 1).tolist() == [0]


def test_a_run_that_the_server_has_dropped_comes_back_under_the_pen(visit, server):
    page = visit("train")
    with connect(server.live_url, proxy=None) as others:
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
