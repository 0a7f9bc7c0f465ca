import pytest
import torch
from torch.testing import assert_close

from capsule_core import render_strokes
from capsule_core.analysis import pose
from capsule_core.analysis.pose import NAMED, fit_directions
from capsule_core.analysis.shape import PROPERTIES, measure
from dashboard.calls.inputs import Change
from dashboard.models.library import open_model

SEVEN = [[(0, 0), (10, 0), (4, 14)]]


def box(top, left, height, width):
    image = torch.zeros(1, 28, 28)
    image[0, top : top + height, left : left + width] = 1
    return image


def measured(image):
    return dict(zip(PROPERTIES, measure(image[None])[0].tolist(), strict=True))


def test_a_box_measures_its_own_sides_and_centre():
    found = measured(box(4, 10, 20, 3))
    assert [found[name] for name in PROPERTIES[1:]] == pytest.approx([0, 3, 20, 11, 13.5], abs=1e-5)
    # Twice the area over the outline, whose four corners are cut to √½ each.
    assert found["thickness"] == pytest.approx(120 / (42 + 4 * 0.5**0.5))


def test_a_bar_that_leans_right_has_a_positive_slant_and_keeps_its_width():
    found = measured(sum(box(4 + row, 22 - row, 1, 3) for row in range(20)))
    assert (found["slant"], found["width"]) == pytest.approx((1, 3), rel=0.06)


def test_a_blank_image_measures_finite():
    assert measure(torch.zeros(1, 1, 28, 28)).isfinite().all()


def test_fitted_directions_recover_planted_ones_from_correlated_measures():
    random = torch.Generator().manual_seed(0)
    measures = torch.randn(200, 6, generator=random)
    measures[:, 2] += measures[:, 0]  # thick digits are also wide
    planted = torch.randn(6, 16, generator=random)
    expected = (planted * measures.std(dim=0)[:, None])[:3]
    assert_close(fit_directions(measures @ planted + 3, measures), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", NAMED)
def test_a_named_direction_raises_its_property_on_a_drawn_digit(shipped, name):
    direction = open_model("mnist").real_poses[7].directions[NAMED.index(name)]
    vector = shipped(render_strokes(SEVEN)[None])[0, 7]
    images = pose.draw(shipped, torch.stack([vector - direction, vector, vector + direction]), 7)
    less, same, more = (measured(image)[name] for image in images)
    assert less < same < more


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (Change(), box(4, 12, 6, 4)),
        (Change(x=3, y=-2), box(2, 15, 6, 4)),
        (Change(rotation=90), box(12, 4, 4, 6)),  # the top goes to the left
        (Change(rotation=90, x=3), box(12, 7, 4, 6)),
        (Change(thickness=2), box(3, 11, 8, 6)),
        (Change(thickness=-2), box(5, 13, 4, 2)),
    ],
)
def test_a_transform_moves_ink_with_no_recentring(change, expected):
    assert_close(change.applied_to(box(4, 12, 6, 4)), expected, atol=1e-4, rtol=0)


def test_scaling_is_about_the_middle():
    assert_close(Change(scale=0.5).applied_to(box(6, 10, 16, 8)).round(), box(10, 12, 8, 4))
