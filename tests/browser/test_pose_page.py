import pytest
import torch
from PIL import Image
from playwright.sync_api import expect
from torch.testing import assert_close

from capsule_core import render_strokes
from capsule_core.analysis import pose
from capsule_core.analysis.shape import measure
from scripts.chromium import at_rest, draw
from tests.browser.actions import (
    click,
    downloaded,
    drag,
    draw_seven,
    pixels,
    plotted,
    slide,
    stored_view,
    text,
)


def assert_shows(page, testid, image):
    assert_close(pixels(page, testid), image.reshape(28, 28), atol=0.01, rtol=0)


def test_a_cell_of_the_sweep_loads_into_the_sliders(visit, shipped):
    page = visit("pose")
    vector = shipped(draw_seven(page))[0, 7]
    labels = [each.label for each in pose.meanings(shipped, vector, 7)]
    assert [text(page, f"meaning-{d}") for d in range(16)] == labels

    click(page, "sweep-5-1")
    moved = vector - 0.2 * torch.eye(16)[5]
    assert page.get_by_test_id("pose-slider-5").input_value() == "-0.2"
    assert_shows(page, "reconstruction", pose.draw(shipped, moved[None], 7))
    assert len(pixels(page, "difference").unique()) > 5

    click(page, "hold-length")
    assert_shows(
        page, "reconstruction", pose.draw(shipped, moved[None] * vector.norm() / moved.norm(), 7)
    )
    slide(page, "sweep-range", 0.5)
    click(page, "sweep-2-10")
    assert page.get_by_test_id("pose-slider-2").input_value() == "0.5"
    assert Image.open(downloaded(page, "sweep-gif")).is_animated


def test_a_named_control_moves_the_sliders_and_can_be_fed_back(visit, shipped):
    page = visit("pose")
    draw_seven(page)
    drag(page, "named-thicker", 40, lift=False)
    assert sum(abs(offset) > 0.005 for offset in stored_view(page)["offsets"]) > 3
    before, after = (pixels(page, name) for name in ("unperturbed", "reconstruction"))
    thin, thick = measure(torch.stack([before, after])[:, None])[:, 0]
    assert thick > thin + 0.2
    page.mouse.up()

    click(page, "feed-back")
    assert_shows(page, "unperturbed", shipped.decode(shipped(after[None, None])))


def test_a_morph_runs_from_the_pinned_drawing_to_the_current_one(visit, shipped):
    page = visit("pose")
    first = shipped(draw_seven(page))
    click(page, "tab-morph", "pin", "clear")
    draw(page, ((0.3, 0.2), (0.6, 0.2), (0.55, 0.85)))
    at_rest(page)
    second = shipped(render_strokes(stored_view(page)["source"]["strokes"])[None])
    for amount, v in ((0, first), (1, second)):
        slide(page, "morph-blend", amount)
        assert_shows(page, "morph-now", shipped.decode(v, torch.tensor([7])))


def test_the_input_moves_without_recentring_and_the_length_holds_or_fails(visit, shipped):
    page = visit("pose")
    image = draw_seven(page)
    click(page, "tab-equivariance")
    slide(page, "move-x", 2)
    shifted = image.roll(2, dims=-1)
    length = float(shipped(shifted)[0, 7].norm())
    assert_shows(page, "moved-input", shifted)
    assert f"to {length:.2f}. It is the longest" in text(page, "moved-sentence")
    assert plotted(page, "moved-lengths", "y")[10] == pytest.approx(length, abs=1e-3)

    slide(page, "move-rotation", -90)
    expect(page.get_by_test_id("moved-sentence")).to_contain_text("The longest is")
