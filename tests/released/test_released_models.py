"""Runs, models and surveys that the two releases wrote."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from capsule_core import CapsNetConfig, InputError, load_model
from capsule_core.data.data_set import DataFolder
from capsule_core.experiments import arms, run_cache
from capsule_core.experiments.plan import quick_plan
from capsule_core.formats.checkpoint import read_notes, weights_hash
from capsule_core.formats.survey import load_survey, save_survey
from capsule_core.model.recipe import Recipe
from capsule_core.training.trainer import Run

RELEASED = Path(__file__).parent / "v1"
SECOND = Path(__file__).parent / "v2"
FINISHED = RELEASED / "finished/model.safetensors"
CONFIG = CapsNetConfig(
    conv_channels=2, primary_types=1, primary_dim=2, class_dim=3, decoder_widths=(4,)
)
RECIPE = Recipe(steps=6, batch_size=8, validate_every=3)
SECOND_CONFIG = replace(CONFIG, encoder="parts", rule="em", kernel_size=5, part_channels=3)
SECOND_RECIPE = replace(
    RECIPE, steps=4, further_steps=2, augmentation=0.6, voter_dropout=0.2, decoded_votes=2
)


@pytest.fixture(scope="module")
def digits():
    return DataFolder(RELEASED / "digits", print).training_set(None, None).train


@pytest.fixture
def half_finished(tmp_path):
    return shutil.copytree(RELEASED / "half-finished", tmp_path / "run")


def test_a_released_model_opens_as_the_papers_network():
    assert load_model(FINISHED).config == CONFIG
    assert read_notes(FINISHED).recipe == RECIPE


def test_a_released_survey_opens_without_the_newer_figures(tmp_path):
    survey = load_survey(FINISHED, weights_hash(load_model(FINISHED)))
    assert survey.confusion.sum() == len(survey.poses) > 0
    save_survey(survey, tmp_path / "copy.safetensors")
    for each in (survey, load_survey(tmp_path / "copy.safetensors", survey.model)):
        assert (each.half_support_voters, each.routing_changes_winner) == (None, None)


def test_the_second_releases_model_opens_with_its_own_weights_and_settings():
    model = load_model(SECOND / "finished")
    assert (model.config, weights_hash(model)) == (SECOND_CONFIG, "41e9ba18fdf4")
    assert read_notes(SECOND / "finished").recipe == SECOND_RECIPE


def test_the_second_releases_model_routes_as_it_did():
    stored = np.load(SECOND / "em.npz")
    trace = load_model(SECOND / "finished").trace(torch.tensor(stored["image"])[None], 2)
    for name in ("u_hat", "c", "v"):
        assert_close(getattr(trace, name)[0], torch.tensor(stored[name]), rtol=1e-3, atol=1e-6)


def test_the_second_releases_survey_is_saved_again_with_every_array_unchanged(tmp_path):
    survey = load_survey(SECOND / "finished/model.safetensors", "41e9ba18fdf4")
    before = np.load(SECOND / "finished/model.survey.npz")
    after = np.load(save_survey(survey, tmp_path / "copy.safetensors"))
    for name in set(before) - {"format_version"}:
        np.testing.assert_array_equal(after[name], before[name], strict=True)


@pytest.mark.parametrize(
    ("release", "config", "recipe", "steps_left"),
    [(RELEASED, CONFIG, RECIPE, 2), (SECOND, SECOND_CONFIG, SECOND_RECIPE, 3)],
    ids=["v1", "v2"],
)
def test_a_released_run_resumes_to_the_model_that_the_release_made(
    tmp_path, digits, release, config, recipe, steps_left
):
    folder = shutil.copytree(release / "half-finished", tmp_path / "run")
    finished = release / "finished"
    run = Run(folder, digits, None, config, recipe)
    run.resume()
    assert len(list(run.train())) == steps_left
    # Another processor rounds otherwise, and may move a half-precision weight by its last bit.
    ours, theirs = (load_model(path).state_dict() for path in (folder, finished))
    assert_close(ours, theirs, rtol=1e-3, atol=1e-5)
    losses = [entry.loss for entry in read_notes(finished).history]
    assert [entry.loss for entry in run.history] == pytest.approx(losses, rel=1e-5)


@pytest.mark.parametrize(
    ("config", "recipe", "named"),
    [
        (replace(CONFIG, rule="none"), RECIPE, "rule was dynamic and is now none"),
        (replace(CONFIG, encoder="parts"), RECIPE, "encoder was paper"),
        (CONFIG, replace(RECIPE, voter_dropout=0.2), "voter_dropout was 0.0"),
        (CONFIG, replace(RECIPE, decoded_votes=2), "decoded_votes was 0"),
        (CONFIG, replace(RECIPE, augmentation=0.5), "augmentation was 1.0"),
    ],
)
def test_a_released_run_does_not_resume_with_a_newer_setting_changed(
    half_finished, digits, config, recipe, named
):
    with pytest.raises(InputError, match=named):
        Run(half_finished, digits, None, config, recipe).resume()


def test_an_experiments_network_keeps_the_name_that_the_release_gave_it(
    tmp_path, digits, monkeypatch
):
    """If this fails for a new setting, add it to run_cache._NEWER_SETTINGS."""
    monkeypatch.setattr(run_cache, "precision", lambda: "float32")
    cache = run_cache.RunCache(tmp_path, digits, digits, quick_plan(), print)
    assert cache.path(arms.overlap_model_job(cache)).stem == "capsnet-00f8909b87c5"
