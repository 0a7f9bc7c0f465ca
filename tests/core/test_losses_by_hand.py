import pytest
import torch

from capsule_core import margin_loss, reconstruction_loss, total_loss


def capsules(*rows):
    """Capsules of the given lengths, along (3, 4)."""
    return torch.tensor(rows)[..., None] * torch.tensor([0.6, 0.8])


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [
        ([0.95, 0.05, 0.1], 0),
        ([0.5, 0.0, 0.0], 0.4**2),
        ([0.9, 0.5, 0.0], 0.5 * 0.4**2),
        ([0.7, 0.3, 0.6], 0.2**2 + 0.5 * 0.2**2 + 0.5 * 0.5**2),
    ],
    ids=["inside both margins", "a miss", "a false alarm costs half", "summed over classes"],
)
def test_margin_loss_matches_the_formula(lengths, expected):
    loss = margin_loss(capsules(lengths), torch.tensor([0]))
    assert loss.item() == pytest.approx(expected, abs=1e-7)


def test_margin_loss_is_averaged_over_the_batch():
    v = capsules([0.5, 0.0], [0.0, 0.9])
    assert margin_loss(v, torch.tensor([0, 1], dtype=torch.uint8)).item() == pytest.approx(0.08)


def test_two_classes_can_be_present_at_once():
    loss = margin_loss(capsules([0.8, 0.6, 0.3]), torch.tensor([[1, 1, 0]]))
    assert loss.item() == pytest.approx(0.1**2 + 0.3**2 + 0.5 * 0.2**2)


@pytest.mark.parametrize("shape", [(2, 1, 2, 2), (2, 2, 2), (2, 4)])
def test_reconstruction_loss_sums_pixels_and_averages_images(shape):
    drawn = torch.tensor([0.5, 0.5, 0.5, 0.5, 1, 1, 1, 0]).view(2, 1, 2, 2)
    wanted = torch.tensor([0.0, 0, 0, 0, 1, 0, 0, 0]).view(shape)
    assert reconstruction_loss(drawn, wanted).item() == pytest.approx((1 + 2) / 2)


def test_total_loss_weighs_the_reconstruction_by_the_papers_alpha():
    parts = capsules([0.5, 0.0]), torch.tensor([0]), torch.ones(1, 784), torch.zeros(1, 784)
    assert total_loss(*parts).item() == pytest.approx(0.16 + 0.392)
    assert total_loss(*parts, alpha=0.002).item() == pytest.approx(0.16 + 1.568)
