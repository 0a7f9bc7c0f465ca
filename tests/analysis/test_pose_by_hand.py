import pytest
import torch
from torch.testing import assert_close

from capsule_core import render_strokes
from capsule_core.analysis import pose
from capsule_core.analysis.directions import NAMED, fit_directions
from capsule_core.analysis.shape import PROPERTIES, displacement, measure
from capsule_core.analysis.transforms import Transform, transform
from dashboard.answers.pose import real_poses
from dashboard.library import open_model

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


def test_changes_are_compared_in_pixels_of_edge():
    reference = torch.tensor([2.0, 0, 10, 20, 14, 14])
    change = torch.tensor([1.0, 0.1, 2, 4, 1, -1])
    assert displacement(change, reference).tolist() == pytest.approx([1, 1, 1, 2, 1, -1])


@pytest.mark.parametrize(
    ("effects", "label"),
    [
        ([1, 0.2, 0, 0, 0, 0], "thickness"),
        ([0, -2, 1, 0, 0, 0], "slant"),
        ([0, 0, 1, 0, 0.3, 0], "width"),
        ([0, 0, 0, -1, 0, 0], "height"),
        ([0, 0.7, 0, 0, 0.6, 0.8], "position"),
        ([1, 0.9, 0, 0, 0, 0], "mixed"),
        ([0.1, 0, 0, 0, 0, 0], "mixed"),
    ],
)
def test_a_dimension_is_named_only_after_an_effect_that_stands_out(effects, label):
    assert pose.label(torch.tensor(effects, dtype=torch.float32)) == label


def test_meanings_come_from_what_the_decoder_draws(shipped, monkeypatch):
    def decode(v, digit):  # dimension 0 moves a bar right, 1 makes it taller, 2 does nothing
        steps = (4 * v[:, 0]).round().long().tolist()
        return torch.stack([box(8 - 2 * tall, 12 + x, 12 + 4 * tall, 3) for x, tall, _ in steps])

    monkeypatch.setattr(shipped, "decode", decode)
    found = pose.meanings(shipped, torch.zeros(3), 0)
    assert [each.label for each in found] == ["position", "height", "mixed"]
    assert found[0].effects.tolist() == pytest.approx([0, 0, 0, 0, 2, 0], abs=1e-4)


def test_the_sweep_moves_one_dimension_in_the_papers_steps(shipped):
    v = shipped(render_strokes(SEVEN)[None])
    offsets = pose.sweep_offsets(torch.full((16,), 0.25))
    assert offsets[3].tolist() == pytest.approx([0.05 * step for step in range(-5, 6)])
    images = pose.sweep(shipped, v[0, 7], 7, offsets)
    v[0, 7, 3] += 0.2
    assert images.shape == (16, 11, 28, 28)
    assert_close(images[3, 9], shipped.decode(v, torch.tensor([7]))[0, 0])


def test_holding_the_length_changes_only_the_direction():
    vector, offsets = torch.tensor([0.5, 0]), torch.tensor([0.1, 0.8])
    assert pose.perturb(vector, offsets).tolist() == pytest.approx([0.6, 0.8])
    assert pose.perturb(vector, offsets, hold_length=True).tolist() == pytest.approx([0.3, 0.4])


def test_a_morph_ends_at_both_digits_and_does_not_sag_between():
    path = pose.morph(torch.tensor([0.9, 0]), torch.tensor([0, 0.9]), torch.tensor([0, 0.5, 1]))
    assert_close(path, 0.9 * torch.tensor([[1, 0], [0.5**0.5] * 2, [0, 1]]))


def test_fitted_directions_recover_planted_ones_from_correlated_measures():
    random = torch.Generator().manual_seed(0)
    measures = torch.randn(200, 6, generator=random)
    measures[:, 2] += measures[:, 0]  # thick digits are also wide
    planted = torch.randn(6, 16, generator=random)
    expected = (planted * measures.std(dim=0)[:, None])[:3]
    assert_close(fit_directions(measures @ planted + 3, measures), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", NAMED)
def test_a_named_direction_raises_its_property_on_a_drawn_digit(shipped, name):
    direction = real_poses(open_model("mnist"), 7).directions[NAMED.index(name)]
    vector = shipped(render_strokes(SEVEN)[None])[0, 7]
    images = pose.draw(shipped, torch.stack([vector - direction, vector, vector + direction]), 7)
    less, same, more = (measured(image)[name] for image in images)
    assert less < same < more


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (Transform(), box(4, 12, 6, 4)),
        (Transform(x=3, y=-2), box(2, 15, 6, 4)),
        (Transform(rotation=90), box(12, 4, 4, 6)),  # the top goes to the left
        (Transform(rotation=90, x=3), box(12, 7, 4, 6)),
        (Transform(thickness=2), box(3, 11, 8, 6)),
        (Transform(thickness=-2), box(5, 13, 4, 2)),
    ],
)
def test_a_transform_moves_ink_with_no_recentring(change, expected):
    assert_close(transform(box(4, 12, 6, 4), change), expected, atol=1e-4, rtol=0)


def test_scaling_is_about_the_middle():
    assert_close(transform(box(6, 10, 16, 8), Transform(scale=0.5)).round(), box(10, 12, 8, 4))
