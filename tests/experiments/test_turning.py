from dataclasses import replace

import numpy as np
import pytest
import torch

from capsule_core import load_model, render_strokes
from capsule_core.analysis.transforms import warp
from capsule_core.data.labelled import Labelled
from capsule_core.experiments import turning
from capsule_core.experiments.arms import on_singles
from capsule_core.experiments.contenders import lengths
from capsule_core.experiments.examples import found, placed, turned

SEVEN = render_strokes([[(20, 20), (80, 20), (45, 90)]])[None]


def test_each_image_is_turned_as_warp_would_turn_it():
    image = placed(SEVEN, 40)
    both = turned(image.expand(2, -1, -1, -1), torch.tensor([30.0, -100.0]))
    assert torch.allclose(both, torch.cat([warp(image, 30), warp(image, -100)]), atol=1e-4)


def test_only_the_turned_cnn_sees_turned_digits(make_cache, train):
    job, digits = on_singles(make_cache(), "cnn").short, train[:4]
    upright, at_any_angle = (
        replace(job, kind=kind).examples(digits, train, np.random.default_rng(0)).images
        for kind in ("cnn", "turned_cnn")
    )
    assert torch.equal(upright, placed(digits.images, 40))
    assert (at_any_angle - upright).abs().amax(dim=(1, 2, 3)).min() > 0.5


def test_a_network_that_finds_nothing_is_never_right_by_luck():
    nothing = lengths(load_model("poses"), torch.zeros(1, 1, 40, 40)).expand(10, -1)
    assert not found(nothing, torch.arange(10)[:, None]).any()


def test_an_error_is_measured_the_short_way_round():
    assert turning.median_error(torch.tensor([175.0]), torch.tensor([-175.0])) == 10


@pytest.mark.parametrize(("is_pose", "least", "most"), [(True, 0, 0.1), (False, 70, 110)])
def test_a_turn_is_read_from_numbers_that_hold_it_and_from_no_others(is_pose, least, most):
    random = torch.Generator().manual_seed(0)
    turns, labels = 360 * torch.rand(400, generator=random) - 180, torch.arange(400) % 2
    numbers = torch.randn(400, 16, generator=random)
    if is_pose:  # each class in its own way
        own = (turns + 120 * labels).deg2rad()
        numbers[:, :2] = torch.stack([own.cos(), own.sin()], dim=1)
    fit, test = slice(60), slice(60, None)
    read = turning.read_turns(numbers[fit], labels[fit], turns[fit], numbers[test], labels[test])
    assert least <= turning.median_error(read, turns[test]) <= most


def test_a_vote_of_the_network_of_poses_turns_with_the_digit():
    sevens = Labelled((255 * SEVEN).byte().expand(2, -1, -1, -1), torch.tensor([7, 7]))
    for poses in turning.numbers(load_model("poses"), sevens, torch.tensor([0.0, 90.0])).values():
        before, after = torch.atan2(-poses[:, 3], poses[:, 2]).rad2deg()
        assert float(after - before) == pytest.approx(90, abs=20)
