"""What surrounds a digit: a cell's border, a ruled sheet on a table, other digits."""

import numpy as np
import pytest
from drawn_pictures import (
    FIVE,
    ONE,
    SEVEN,
    SIX,
    TWO,
    clean,
    coverage,
    encoded,
    likeness,
    photo,
    picture,
)
from PIL import Image, ImageDraw, ImageOps

from capsule_core import load_model, read_picture
from capsule_core.ink.pictures import picture_steps

CELL = {"page": (200, 200), "corner": (42, 42), "height": 116, "pen": 12}
BORDERS = {
    "corner": [(16, 20), (16, 184), (180, 184)],
    "top corner": [(20, 16), (184, 16), (184, 180)],
    "side": [(186, 0), (190, 200)],
    "three sides": [(3, 200), (3, 3), (197, 3), (197, 200)],
    "touching": [(0, 166), (200, 166)],
}
FOUR = [[(0.15, 0.1), (0, 0.6), (0.8, 0.6)], [(0.75, 0), (0.75, 1)]]
SQUARE_EIGHT = [[(0, 0.5), (0, 0), (0.6, 0), (0.6, 1), (0, 1), (0, 0.5), (0.6, 0.5)]]
SQUARE_SEVEN = [[(0, 0), (0.7, 0), (0.7, 1)]]


def warnings(image):
    return [code for step in picture_steps(encoded(image)) for code in step.warnings]


@pytest.mark.parametrize("side", [28, 200])
@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("strokes", [SEVEN, SIX, ONE])
def test_part_of_a_cells_border_is_erased(strokes, border, side):
    cell = clean(strokes=strokes, **CELL)
    ImageDraw.Draw(cell).line(BORDERS[border], 0, 10)
    cell = cell.resize((side, side))
    assert likeness(cell, strokes) > 0.88
    assert not warnings(cell)


def test_the_corner_of_a_box_on_a_larger_page_is_erased():
    cell = clean(**CELL)
    ImageDraw.Draw(cell).line(BORDERS["corner"], 0, 4)
    assert likeness(ImageOps.expand(cell, 200, 255)) > 0.93


@pytest.mark.parametrize("margin", [2, 60])
@pytest.mark.parametrize("strokes", [FOUR, FIVE, TWO, SQUARE_EIGHT, SQUARE_SEVEN])
def test_a_digits_own_straight_strokes_are_no_border(strokes, margin):
    ink = picture(coverage(strokes, pen=9))
    assert likeness(ImageOps.expand(ink.crop(ink.getbbox()), margin), strokes) > 0.93


@pytest.mark.parametrize("angle", [0, 6])
@pytest.mark.parametrize("table", [(70, 0, 0, 110), (0, 80, 80, 0), (60, 60, 60, 60)])
@pytest.mark.parametrize("pen", [0.45, 0.8])
def test_a_one_on_a_ruled_sheet_on_a_table_is_found(pen, table, angle):
    levels = 1 - pen * coverage(ONE, page=(420, 540), corner=(120, 210), height=50, pen=4)
    levels[30::45] *= 0.75
    scene = ImageOps.expand(picture(levels), table, 60)
    scene = scene.rotate(angle, Image.Resampling.BILINEAR, fillcolor=60)
    assert likeness(photo(np.asarray(scene) / 255), ONE) > 0.8


@pytest.mark.parametrize(("stem", "flag"), [(14, 22), (30, 24), (42, 28)])
def test_a_printed_one_with_a_flag_is_no_seven(stem, flag):
    page = Image.new("L", (170, 170), 255)
    outline = [(70, 25), (70 + stem, 25), (70 + stem, 145), (70, 145), (70, 52), (70 - flag, 52)]
    ImageDraw.Draw(page).polygon([*outline, (70 - flag, 38)], 0)
    assert load_model()(read_picture(encoded(page))[None]).norm(dim=-1).argmax() == 1


@pytest.mark.parametrize("shrink", [1, 7])
@pytest.mark.parametrize("x", [130, 330])
def test_a_second_digit_near_or_far_gets_a_warning(x, shrink):
    layout = {"page": (480, 200), "pen": 12}
    ink = coverage(SEVEN, corner=(40, 40), **layout) + coverage(ONE, corner=(x, 44), **layout)
    assert warnings(picture(1 - ink).reduce(shrink)) == ["several_marks"]


def test_a_loose_bar_a_blot_and_the_edge_of_the_page_get_no_warning():
    levels = 1 - coverage(FIVE)
    levels[8:16, 220:228] = levels[:, :6] = 0
    assert not warnings(picture(levels))
