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

from capsule_core import InputError, read_picture

ROWS, COLUMNS = np.mgrid[:200, :240]


def ruled(slope, *, squared=False):
    lines = (ROWS + slope * COLUMNS + 10) % 45 < 2
    return lines | ((COLUMNS - slope * ROWS + 10) % 45 < 2) if squared else lines


def cropped(ink):
    image = picture(ink)
    return image.crop(image.getbbox())


@pytest.mark.parametrize("pen", [1, 3, 12, 24])
def test_thin_and_bold_pens_give_the_same_digit(pen):
    assert likeness(photo(1 - 0.8 * coverage(pen=pen))) > 0.9


def test_a_hairline_across_a_large_canvas_survives():
    assert likeness(clean(page=(1500, 1200), height=1000, pen=1)) > 0.95


def test_a_digit_in_the_corner_of_twelve_megapixels_is_found():
    page = Image.linear_gradient("L").point(lambda level: 230 - level // 3).resize((4000, 3000))
    page.paste(40, (3740, 2780), picture(coverage()))
    assert likeness(encoded(page, "JPEG")) > 0.95


@pytest.mark.parametrize("develop", [picture, photo])
@pytest.mark.parametrize(
    "shadow", [COLUMNS > 120, ROWS + COLUMNS < 200, abs(ROWS - COLUMNS) < 40, COLUMNS > 190]
)
def test_a_shadow_darker_than_the_pencil_is_not_ink(shadow, develop):
    assert likeness(develop((1 - 0.4 * coverage()) * (1 - 0.55 * shadow))) > 0.93


@pytest.mark.parametrize("pen", [14, 17, 22])
def test_a_marker_is_whole_on_both_sides_of_a_shadows_edge(pen):
    levels = (1 - 0.8 * coverage(SIX, pen=pen)) * (1 - 0.5 * (COLUMNS > 105))
    assert likeness(photo(levels), SIX) > 0.9


def test_chalk_on_a_board_is_ink():
    assert likeness(photo(0.25 + 0.6 * coverage())) > 0.95


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("slope", [0, 0.12])
@pytest.mark.parametrize("depth", [0.4, 0.8])
def test_ruled_lines_are_erased_and_the_strokes_across_them_kept(depth, slope, squared):
    paper = 1 - depth * ruled(slope, squared=squared)
    assert likeness(photo(paper * (1 - 0.8 * coverage(SIX))), SIX) > 0.9


@pytest.mark.parametrize("box", [(0, 0, 239, 199), (45, 20, 195, 180), (45, 38, 195, 180)])
def test_a_box_around_the_digit_is_erased(box):
    image = clean()
    ImageDraw.Draw(image).rectangle(box, outline=0, width=2)
    assert likeness(image) > 0.93


@pytest.mark.parametrize("angle", [0, 12])
def test_the_table_around_a_sheet_is_not_ink(angle):
    sheet = ImageOps.expand(Image.new("L", (240, 200), 255), 150, 40).rotate(angle, fillcolor=40)
    ink = coverage(page=sheet.size, corner=(210, 190))
    assert likeness(photo(np.asarray(sheet) / 255 * (1 - 0.4 * ink))) > 0.93


def test_a_plot_of_a_digit_is_read_without_its_white_margin():
    assert likeness(ImageOps.expand(picture(coverage(pen=14)), 40, 255)) > 0.95


def test_a_scans_specks_and_black_edge_are_dropped():
    ink = coverage() > 0.5
    ink[np.random.default_rng(0).random(ink.shape) < 0.002] = True
    ink[:, :8] = True
    assert likeness(Image.fromarray(~ink)) > 0.93


def test_a_blot_darker_than_the_digit_is_dropped():
    levels = 1 - 0.35 * coverage()
    levels[8:16, 220:228] = 0
    assert likeness(photo(levels)) > 0.95


def test_the_loose_bar_of_a_five_is_kept():
    image = clean(strokes=FIVE)
    assert likeness(image, FIVE) > 0.95 > likeness(image, FIVE[:1])


@pytest.mark.parametrize("pen", [2, 14])
@pytest.mark.parametrize("strokes", [TWO, SEVEN, SIX])
def test_strokes_along_the_edge_of_a_close_crop_are_kept(strokes, pen):
    assert likeness(cropped(coverage(strokes, pen=pen)), strokes) > 0.93


def test_a_thin_one_from_edge_to_edge_is_not_a_ruled_line():
    assert likeness(clean(strokes=ONE, corner=(20, 0), height=200, pen=3), ONE) > 0.95


@pytest.mark.parametrize("polarity", [ImageOps.invert, Image.Image.copy])
@pytest.mark.parametrize("strokes", [TWO, FIVE, SIX, SEVEN, ONE])
def test_sixteen_pixels_touching_the_edges_are_enough(strokes, polarity):
    small = ImageOps.pad(cropped(coverage(strokes, pen=22)), (16, 16))
    assert likeness(polarity(small), strokes) > 0.88


@pytest.mark.parametrize(
    "blank",
    [
        Image.new("RGB", (200, 200), "white"),
        Image.new("L", (28, 28)),
        Image.new("L", (1, 1)),
        Image.new("RGBA", (200, 200)),
        photo(np.ones((200, 240))),
        photo(1 - 0.5 * (COLUMNS > 100)),
        photo(1 - 0.4 * ruled(0)),
        picture((ROWS != 50) | (COLUMNS != 50)),
    ],
    ids=["white", "black", "pixel", "transparent", "grain", "shadow", "ruled", "speck"],
)
def test_a_page_with_nothing_written_on_it_has_no_ink(blank):
    with pytest.raises(InputError) as refusal:
        read_picture(encoded(blank))
    assert refusal.value.code == "no_ink"


@pytest.mark.filterwarnings("error")
def test_any_pattern_of_any_shape_is_read_or_called_blank():
    random = np.random.default_rng(0)
    for number in range(150):
        pattern = random.random((*random.integers(1, 8, 2), random.choice([3, 4])))
        size = random.choice([1, 2, 5, 28, 50, 90], 2).tolist()
        image = picture(pattern.round() if number % 2 else pattern)
        try:
            assert 0 < read_picture(encoded(image.resize(size, number % 4))).max() <= 1
        except InputError as error:
            assert error.code == "no_ink"
