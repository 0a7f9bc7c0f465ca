from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch

from capsule_core import CapsNet
from capsule_core.model.config import PARTS
from capsule_core.model.losses import vote_loss
from capsule_core.model.recipe import PARTS_RECIPE
from capsule_core.training.batches import batch
from capsule_core.training.objective import batch_loss, voters_by_ink, with_voter_dropout
from capsule_core.training.trainer import Run
from tests.training.sample_data import labelled_bars

SMALL_PARTS = replace(PARTS, conv_channels=4, part_channels=16, decoder_widths=(32,))
RECIPE = replace(PARTS_RECIPE, steps=6, batch_size=16, validate_every=100)
DATA = labelled_bars(120, classes=10)


def test_the_vote_loss_sums_over_an_images_guesses_and_averages_over_images():
    images = torch.stack([torch.zeros(1, 2, 2), torch.ones(1, 2, 2)])
    guesses = torch.tensor([[0.5, 1.0], [1.0, 0.0]])[..., None, None].expand(2, 2, 2, 2)
    assert vote_loss(guesses, images) == ((1 + 4) + (0 + 4)) / 2


def test_dropout_silences_whole_voters_and_leaves_the_rest_as_they_are():
    dropped = with_voter_dropout(torch.ones(200, 25, 4), 0.2, np.random.default_rng(0))
    assert set(dropped.sum(dim=-1).unique().tolist()) == {0, 4}
    assert dropped.mean() == pytest.approx(0.8, abs=0.02)


def test_voters_are_drawn_in_proportion_to_their_ink():
    images = torch.zeros(2000, 1, 28, 28)
    images[..., 0, 0], images[..., -1, -3:] = 1, 1  # only the first and the last voter see these
    model, random = CapsNet(SMALL_PARTS), np.random.default_rng(0)
    voters = voters_by_ink(model, images, 2, random)
    assert (voters.sort().values == torch.tensor([0, 24])).all()
    assert (voters[:, 0] == 24).float().mean() == pytest.approx(0.75, abs=0.03)


def test_a_blank_image_has_a_finite_gradient():
    model = CapsNet(SMALL_PARTS)
    batch_loss(model, torch.zeros(2, 1, 28, 28), torch.tensor([0, 1]), RECIPE, 0).backward()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def test_no_augmentation_leaves_the_images_as_they_are():
    images, _ = batch(DATA[:1], [], replace(RECIPE, augmentation=0), 0)
    assert torch.allclose(images, DATA[:1].images, atol=1e-4)


@torch.no_grad()
def test_a_batchs_loss_adds_the_error_of_inked_voters_votes_for_the_true_class():
    images, labels = torch.zeros(2, 1, 28, 28), torch.tensor([3, 8])
    images[..., :4, :4], images[..., -4:, -4:] = 1, torch.rand(2, 1, 4, 4)
    model = CapsNet(SMALL_PARTS).double()
    model.decoder[0].weight *= 20  # so that different votes draw different pictures
    u_hat = model.trace(images).u_hat
    error = sum((model.decode(u_hat[:, i], labels) - images).square().sum() / 2 for i in (0, 24))
    without, with_votes = (
        batch_loss(model, images, labels, replace(RECIPE, decoded_votes=n), 0) for n in (0, 2)
    )
    assert with_votes - without == pytest.approx(RECIPE.alpha * error)


def test_a_resumed_network_of_parts_drops_and_decodes_the_same_voters(tmp_path):
    losses = list(Run(tmp_path / "whole", DATA, None, SMALL_PARTS, RECIPE).train())
    stopped, resumed = (Run(tmp_path, DATA, None, SMALL_PARTS, RECIPE) for _ in range(2))
    list(islice(stopped.train(), 3))
    stopped.save_state()
    resumed.resume()
    assert list(resumed.train()) == losses[3:]
