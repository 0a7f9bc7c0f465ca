from pathlib import Path

import pytest
import torch

from capsule_core.formats.checkpoint import read_notes
from scripts.fine_tune import RECIPE, Candidate, choose, sign_test


def test_the_sign_test_counts_only_the_images_on_which_two_networks_differ():
    before = torch.tensor([True] * 50 + [False] * 10 + [True, False])
    after = torch.tensor([True] * 60 + [False, False])
    assert sign_test(after, before) == (10, 1, pytest.approx(12 / 2**11))
    assert sign_test(before, before) == (0, 0, 1)


def test_the_lowest_loss_is_kept_only_among_those_that_are_clearly_better():
    lucky, good, best = (
        Candidate(Path(), loss, chance) for loss, chance in ((0.1, 0.3), (0.3, 0.01), (0.2, 0.04))
    )
    assert choose([lucky, good, best]) is best
    assert choose([lucky]) is None


def test_the_shipped_network_records_how_it_was_fine_tuned():
    notes = read_notes("mnist")
    assert notes.fine_tuning.recipe.steps == RECIPE.steps
    assert notes.best.step == notes.recipe.total_steps + RECIPE.steps
