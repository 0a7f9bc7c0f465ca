import numpy as np
import pytest
import torch

from capsule_core.experiments.examples import found, pairs, placed
from capsule_core.experiments.job import subset
from capsule_core.experiments.pair_survey import read_as
from capsule_core.experiments.scrambling import auroc, scramble
from capsule_core.experiments.transformations import warp, warp_and_check


def dot(row, column, size=41):
    image = torch.zeros(1, 1, size, size)
    image[..., row, column] = 1
    return image


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({}, (10, 20)),
        ({"rotation": 90}, (20, 10)),
        ({"shift": 3}, (10, 23)),
        ({"scale": 1.5}, (5, 20)),
        ({"shear": 0.5}, (10, 25)),
        ({"rotation": 90, "shift": 3}, (20, 13)),
    ],
)
def test_a_dot_above_the_middle_goes_where_the_change_says(change, place):
    assert divmod(int(warp(dot(10, 20), **change).argmax()), 41) == place


def test_only_ink_that_leaves_the_canvas_counts_as_cut_off():
    images = torch.cat([dot(20, 20), dot(20, 38)])
    kept, lost = warp_and_check(images, shift=4)
    assert lost.tolist() == [False, True]
    assert torch.allclose(kept, warp(images, shift=4), atol=1e-4)


def test_a_pair_is_two_whole_digits_of_different_classes_added_and_clipped(train):
    made = pairs(train, train, 36, np.random.default_rng(0))
    assert (made.labels[:, 0] != made.labels[:, 1]).all()
    assert torch.allclose(made.parts[:, 0].sum((1, 2, 3)), train.images.sum((1, 2, 3)))
    assert made.parts.sum(dim=1).max() > 1
    assert torch.equal(made.images, (made.parts[:, 0] + made.parts[:, 1]).clamp(max=1))


def test_paired_digits_shift_by_up_to_four_pixels(train):
    parts = pairs(train, train, 36, np.random.default_rng(0)).parts.flatten(0, 2)
    tops = (parts.amax(dim=2) > 0).int().argmax(dim=1)
    assert set((tops - 8).tolist()) == set(range(-4, 5))


def test_twins_share_their_class(train):
    labels = pairs(train, train, 36, np.random.default_rng(0), twins=True).labels
    assert torch.equal(labels[:, 0], labels[:, 1])


def test_a_digit_is_found_if_it_is_among_the_two_longest_in_either_order():
    lengths = torch.tensor([[0.9, 0.8, 0.7, 0.1]]).expand(4, -1)
    labels = torch.tensor([[1, 0], [0, 2], [3, 0], [2, 3]])
    assert found(lengths, labels).int().tolist() == [[1, 1], [1, 0], [0, 1], [0, 0]]
    assert read_as(lengths, labels).tolist() == [[1, 0], [0, 1], [1, 0], [0, 1]]


@pytest.mark.parametrize("cuts", [2, 3, 4])
def test_scrambling_moves_every_pixel_and_keeps_the_ink_in_its_box(cuts):
    whole = placed(torch.arange(1.0, 145).view(1, 12, 12), 40, x=3)
    scrambled = scramble(whole, cuts, np.random.default_rng(0))
    assert torch.equal(scrambled > 0, whole > 0)
    assert torch.equal(scrambled.flatten().sort().values, whole.flatten().sort().values)
    assert (scrambled != whole).sum() == 144


def test_ink_that_fills_the_canvas_can_be_scrambled():
    whole = torch.rand(1, 40, 40) + 1
    scrambled = scramble(whole, 3, np.random.default_rng(0))
    assert torch.equal(scrambled.flatten().sort().values, whole.flatten().sort().values)


def test_auroc_counts_wins_and_half_of_the_ties():
    assert auroc(torch.tensor([3.0, 2]), torch.tensor([1.0, 2])) == 3.5 / 4
    assert auroc(torch.zeros(3), torch.ones(2)) == 0


def test_a_small_training_set_is_even_and_depends_on_the_seed(train):
    first, second = subset(train, 30, seed=0), subset(train, 30, seed=1)
    assert first.labels.bincount().tolist() == [3] * 10
    assert first.fingerprint() != second.fingerprint()
