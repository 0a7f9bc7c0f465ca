import numpy as np
import pytest
import torch
from scipy import ndimage
from torch.testing import assert_close

from capsule_core import InputError, render_strokes

SEVEN = np.array([(0, 0), (64, 0), (24, 128)])
UPRIGHT = [(0, 0), (0, 100)]


def extent(image, axis):
    return int((image[0].amax(dim=1 - axis) > 0.3).sum())


def test_the_image_is_float32_white_on_black():
    image = render_strokes([SEVEN.tolist()])
    assert (image.shape, image.dtype) == ((1, 28, 28), torch.float32)
    assert (image.min(), image.median(), image.max()) == (0, 0, 1)


@pytest.mark.parametrize(("scale", "shift"), [(2**-20, 0), (2**20, 0), (1, -5000), (0.25, 1e6)])
def test_place_and_size_do_not_matter(scale, shift):
    assert_close(render_strokes([SEVEN * scale + shift]), render_strokes([SEVEN]))


def test_ink_fills_a_20_pixel_box_and_keeps_its_proportions():
    image = render_strokes([SEVEN])
    assert extent(image, 0) in (20, 21)
    assert extent(image, 1) in (11, 12)  # half of 17.5, and the pen's 2.5


def test_the_centre_of_mass_is_where_mnist_has_it():
    centre = ndimage.center_of_mass(render_strokes([SEVEN])[0].numpy())
    assert centre == pytest.approx((14, 14), abs=0.2)


def test_y_points_down():
    ink_by_row = render_strokes([SEVEN])[0].sum(dim=1)
    assert ink_by_row.argmax() < 10


@pytest.mark.parametrize("width", [1.6, 2.5, 3.4])
def test_the_pen_is_as_wide_as_asked(width):
    assert render_strokes([UPRIGHT], width=width)[0, 14].sum() == pytest.approx(width, abs=0.15)


def test_the_pen_lifts_between_strokes():
    image = render_strokes([UPRIGHT, [(60, 0), (60, 100)]])
    assert ndimage.label(image[0].numpy() > 0.3)[1] == 2


def test_a_dot_leaves_a_mark_and_an_empty_stroke_none():
    assert render_strokes([[(5, 5)]]).max() > 0.9
    assert render_strokes([[], UPRIGHT]).equal(render_strokes([UPRIGHT]))


def test_lopsided_ink_is_not_pushed_out_of_the_image():
    scribble = [(x, y) for y in range(0, 20) for x in (0, 20)]
    image = render_strokes([scribble, [(100, 100)]])
    assert ndimage.label(image[0].numpy() > 0.3)[1] == 2


@pytest.mark.parametrize(
    ("strokes", "code"),
    [
        ([[], []], "no_ink"),
        (None, "bad_strokes"),
        (UPRIGHT, "bad_strokes"),
        ([[(0, 0, 0)]], "bad_strokes"),
        ([[(0, 0), (1,)]], "bad_strokes"),
        ([[("a", "b")]], "bad_strokes"),
        ([[(0, float("nan"))]], "bad_strokes"),
        ([[(-1e308, 0), (1e308, 0)]], "bad_strokes"),
    ],
)
def test_unusable_strokes_are_refused(strokes, code):
    with pytest.raises(InputError) as refusal:
        render_strokes(strokes)
    assert refusal.value.code == code
