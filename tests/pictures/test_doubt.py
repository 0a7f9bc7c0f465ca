from dataclasses import replace

import pytest
import torch

from capsule_core import CapsNet, CapsNetConfig, load_model, render_strokes
from capsule_core.analysis.doubt import Limits, doubt, limits_of
from capsule_core.formats.checkpoint import digits_named, find_model, save_model, weights_hash
from capsule_core.formats.survey import load_survey

LONG, LEFT, RIGHT = torch.tensor([0.1, 0.9]), *torch.eye(2).view(2, 1, 1, 2)


def surveyed(name):
    model = load_model(name).requires_grad_(False)
    return model, load_survey(find_model(name), weights_hash(model))


def doubts(name, images):
    model, survey = surveyed(name)
    v = model(images)
    lengths = v.norm(dim=-1)
    named = lengths.topk(digits_named(name)).indices
    decoded = torch.stack([model.decode(v, digits) for digits in named.T], dim=1)
    return [doubt(*each, limits_of(survey)) for each in zip(lengths, images, decoded, strict=True)]


def test_short_capsules_and_a_poor_reconstruction_are_told_apart():
    limits = Limits(length=0.7, error=0.5)
    assert doubt(LONG, LEFT, LEFT, limits) is None
    assert doubt(LONG * 0.7, LEFT, LEFT, limits) == "short_capsules"
    assert doubt(LONG, LEFT, RIGHT, limits) == "poor_reconstruction"


def test_two_named_digits_explain_an_image_together_or_by_the_first_alone():
    both, limits = torch.stack([LEFT, RIGHT]), Limits(error=0.5)
    assert doubt(LONG, LEFT + RIGHT, both, limits) is None
    assert doubt(LONG, LEFT, both, limits) is None
    assert doubt(LONG, RIGHT, both, limits) == "poor_reconstruction"


def test_without_a_survey_only_the_lengths_are_judged():
    assert doubt(LONG, LEFT, RIGHT, limits_of(None)) is None
    assert doubt(LONG / 2, LEFT, LEFT, limits_of(None)) == "short_capsules"


def test_a_model_that_draws_worse_and_has_shorter_capsules_is_allowed_more():
    _, survey = surveyed("mnist")
    worse = replace(survey, reconstruction_error=15, poses=0.9 * survey.poses)
    assert limits_of(worse).error > 2 * limits_of(survey).error
    assert limits_of(worse).length < limits_of(survey).length


@pytest.mark.parametrize("name", ["mnist", "overlap"])
def test_a_models_clear_samples_are_not_doubted(name):
    found = doubts(name, surveyed(name)[1].clear.images)
    assert found.count(None) >= len(found) - 1


def test_a_letter_and_a_star_are_doubted():
    letter = [[(0, 0), (2, 8), (4, 3), (6, 8), (8, 0)]]
    star = [[(1, 8), (4, 0), (7, 8), (0, 3), (8, 3), (1, 8)]]
    assert all(doubts("mnist", torch.stack([render_strokes(letter), render_strokes(star)])))


def test_only_the_model_that_was_trained_on_pairs_names_two_digits():
    assert (digits_named("mnist"), digits_named("overlap")) == (1, 2)


@pytest.mark.parametrize("notes", [{}, {"recipe": "my own"}, {"digits": 0}])
def test_a_model_whose_notes_do_not_say_names_one_digit(notes, tmp_path):
    config = CapsNetConfig(conv_channels=4, primary_types=2, decoder_widths=(8,))
    save_model(CapsNet(config), tmp_path / "model.safetensors", **notes)
    assert digits_named(tmp_path) == 1
