from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from PIL import Image
from playwright.sync_api import expect
from torch.testing import assert_close

from capsule_core import render_strokes
from capsule_core.analysis import pose
from capsule_core.analysis.shape import measure
from dashboard.models.library import open_model
from scripts.chromium import at_rest, draw
from tests.browser.actions import (
    choose_model,
    click,
    downloaded,
    drag,
    draw_seven,
    pixels,
    saved,
    slide,
    stored_view,
    text,
)
from tests.web.test_pose_maths import names_of_dimensions


def assert_shows(page, testid, image):
    assert_close(pixels(page, testid), image.reshape(28, 28), atol=0.01, rtol=0)


def test_a_cell_of_the_sweep_loads_into_the_sliders_and_undo_takes_it_back(visit, shipped):
    page = visit("pose")
    vector = shipped(draw_seven(page))[0, 7]
    labels = [" + ".join(names) for names in names_of_dimensions(shipped, vector, 7)]
    assert [text(page, f"meaning-{d}") for d in range(16)] == labels

    slide(page, "pose-slider-9", 0.1)
    click(page, "sweep-5-1")
    assert page.get_by_test_id("pose-slider-9").input_value() == "0"
    click(page, "undo")
    assert stored_view(page)["offsets"] == [0.1 * (d == 9) for d in range(16)]
    click(page, "redo")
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


def test_the_sweep_folds_its_numbers_is_saved_as_a_loop_and_can_follow_the_real_spread(visit):
    page = visit("pose")
    assert "%" not in page.locator(".lab").inner_text()
    click(page, "pose.effects", "sweep-all")
    assert text(page, "effects").count("%") == 96
    assert "0 thickness" in text(page, "effects")

    read = "c => [...c.getContext('2d').getImageData(0, 0, 28, 28).data]"
    cell = page.get_by_test_id("sweep-2-4").locator("canvas").evaluate(read)[::4]
    assert len(ElementTree.parse(saved(page, "views", "svg")).findall(".//{*}image")) == 16 * 11
    loop = Image.open(downloaded(page, "sweep-gif"))
    assert (loop.is_animated, loop.n_frames) == (True, 20)
    loop.seek(4)
    tile = np.asarray(loop.convert("L"))[:84:3, 2 * 84 : 3 * 84 : 3]
    assert tile[8:].ravel().tolist() == cell[8 * 28 :]  # below the dimension's number

    click(page, "by-spread")
    spread = open_model("mnist").real_poses[int(text(page, "prediction"))].spread
    for d in (0, 9):
        click(page, f"sweep-{d}-10")
        assert stored_view(page)["offsets"][d] == pytest.approx(3 * float(spread[d]), abs=1e-5)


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
    click(page, "tab-morph", "pin")
    assert "your first stroke starts a new one" in text(page, "morph-sentence")
    draw(page, ((0.3, 0.2), (0.6, 0.2), (0.55, 0.85)))
    at_rest(page)
    assert len(stored_view(page)["source"]["strokes"]) == 1
    assert "reads as 7. This morphs its capsule for 7" in text(page, "morph-sentence")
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
    assert f"to {length:.2f}. The network reads 7" in text(page, "moved-sentence")
    curve = page.get_by_test_id("moved-lengths").locator(".series").first.get_attribute("data-y")
    assert float(curve.split()[10]) == pytest.approx(length, abs=1e-3)

    slide(page, "move-rotation", -90)
    assert "The network reads 7" not in text(page, "moved-sentence")


def test_a_morph_of_overlapping_digits_names_both_and_calls_only_a_short_capsule_short(visit):
    page = visit("pose")
    choose_model(page, "overlap")
    first, second = text(page, "prediction").split()
    absent = next(name for name in "012" if name not in (first, second))
    click(page, "tab-morph", "pin", "samples", "sample-clear-3")
    for name, is_short in ((first, False), (second, False), (absent, True)):
        page.get_by_test_id("capsule").select_option(name)
        at_rest(page)
        assert f"reads as {first} and {second}." in text(page, "morph-sentence")
        assert ("short" in text(page, "morph-sentence")) == is_short


@pytest.mark.parametrize("path", ["", "pose"])
def test_one_line_explains_a_short_capsule_and_nothing_moves_for_it(visit, path):
    page = visit(path, width=1280, height=720)
    layout = lambda: [  # noqa: E731
        page.get_by_test_id(name).bounding_box() for name in ("reconstruction", "pose-slider-15")
    ]
    before = layout()
    assert text(page, "meaning-0") == "thickness"
    expect(page.get_by_test_id("short-capsule")).to_be_hidden()
    page.get_by_test_id("capsule").select_option("4")
    expect(page.get_by_test_id("short-capsule")).to_be_visible()
    assert layout() == before


@pytest.mark.parametrize("model", ["parts", "runs/odd"])
def test_every_view_works_with_other_models(visit, model):
    page = visit("pose")
    choose_model(page, model)
    click(page, "sweep-4-0", "tab-morph", "tab-equivariance")
    slide(page, "move-rotation", 20)
    assert "turned by" in text(page, "moved-sentence")
    assert page.get_by_test_id("named-thicker").is_enabled() == (model == "parts")
    assert text(page, "meaning-4")
    assert not text(page, "notice")


def test_on_a_phone_the_decoded_digit_stays_in_view_of_the_last_slider(visit):
    page = visit("pose", width=390, height=740, has_touch=True)
    for control in ("pose-slider-15", "sweep-7-3"):
        page.get_by_test_id(control).tap()
        expect(page.get_by_test_id("reconstruction")).to_be_in_viewport(ratio=1)
