import io
import zipfile

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from capsule_core import InputError
from capsule_core.data.labelled import Labelled
from capsule_core.formats import survey as surveys
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.formats.survey import load_survey, save_survey
from capsule_core.training import evaluation
from capsule_core.training.evaluation import make_survey
from tests.core.small_networks import ODD, images, network


def labelled(count, seed):
    labels = torch.randint(7, (count,), generator=torch.Generator().manual_seed(seed))
    return Labelled((images(count, 15, seed) * 255).byte(), labels)


MODEL, VALIDATION, TEST = network(ODD), labelled(60, seed=1), labelled(600, seed=2)


@pytest.fixture(scope="module")
def survey():
    return make_survey(MODEL, VALIDATION, TEST)


@pytest.fixture
def model_path(tmp_path, survey):
    assert save_survey(survey, tmp_path / "a.b.safetensors") == tmp_path / "a.b.survey.npz"
    return tmp_path / "a.b.safetensors"


def lengths(data):
    return MODEL.plain(data.images).norm(dim=-1).detach()


def cell_counts(true, predicted):
    counts = torch.zeros(7, 7, dtype=torch.int64)
    for cell in zip(true, predicted, strict=True):
        counts[cell] += 1
    return counts


def rewrite(model_path, **changes):
    path = surveys.survey_path(model_path)
    with np.load(path) as arrays:
        changed = {**arrays, **changes}
    np.savez(path, **{name: array for name, array in changed.items() if array is not None})


def test_the_figures_are_the_plain_networks_on_test_data(survey):
    assert (survey.model, survey.split) == (weights_hash(MODEL), "test")
    assert survey.confusion.equal(cell_counts(TEST.labels, lengths(TEST).argmax(dim=1)))
    trace = MODEL.trace(TEST.images)
    largest = trace.c[:, -1].amax(dim=(1, 2))
    assert survey.largest_coupling == pytest.approx(largest.median().item(), rel=1e-4)
    error = (MODEL.decode(trace.v[:, -1]) - TEST.images).square().sum() / len(TEST)
    assert survey.reconstruction_error == pytest.approx(error.item(), rel=1e-4)


def test_clear_images_are_the_first_three_of_each_class_in_order(survey):
    labels = TEST.labels.tolist()
    firsts = [n for n, label in enumerate(labels) if labels[:n].count(label) < 3]
    assert survey.clear.pixels.equal(TEST.pixels[firsts])
    assert survey.clear.labels.equal(TEST.labels[firsts])


def test_hard_images_are_the_closest_calls(survey):
    def gaps(data):
        return -lengths(data).topk(2).values.diff()[:, 0]

    assert_close(gaps(survey.hard), gaps(TEST).sort().values[:20])


def test_each_cell_keeps_at_most_twelve_mistakes(survey):
    assert survey.mistaken_for.equal(lengths(survey.mistakes).argmax(dim=1))
    wrong = survey.confusion.clone().fill_diagonal_(0)
    assert wrong.max() > 12
    assert cell_counts(survey.mistakes.labels, survey.mistaken_for).equal(wrong.clamp(max=12))


def test_the_overall_cap_takes_from_the_fullest_cells_first(survey, monkeypatch):
    has_mistakes = survey.confusion.clone().fill_diagonal_(0).clamp(max=1)
    monkeypatch.setattr(evaluation, "MISTAKES", int(has_mistakes.sum()))
    capped = make_survey(MODEL, VALIDATION, TEST)
    assert cell_counts(capped.mistakes.labels, capped.mistaken_for).equal(has_mistakes)


def test_poses_are_the_true_capsules_of_validation_images(survey):
    assert survey.pose_labels.equal(VALIDATION.labels)
    assert_close(survey.poses, MODEL.plain(VALIDATION.images)[range(60), VALIDATION.labels])


def test_poses_are_capped_for_each_class(monkeypatch):
    monkeypatch.setattr(evaluation, "POSES_PER_CLASS", 2)
    assert make_survey(MODEL, VALIDATION).pose_labels.bincount().tolist() == [2] * 7


def test_without_test_data_the_validation_images_are_measured():
    survey = make_survey(MODEL, VALIDATION)
    assert (survey.split, survey.confusion.sum()) == ("validation", 60)


def test_a_survey_comes_back_as_it_was_saved(survey, model_path):
    loaded = load_survey(model_path, survey.model)
    for name, value in vars(survey).items():
        if isinstance(value, Labelled):
            assert getattr(loaded, name).fingerprint() == value.fingerprint()
        else:
            assert np.array_equal(getattr(loaded, name), value), name


def test_a_survey_without_mistakes_can_be_saved(tmp_path):
    perfect = Labelled(VALIDATION.pixels, lengths(VALIDATION).argmax(dim=1))
    save_survey(make_survey(MODEL, perfect), tmp_path / "m.safetensors")
    assert len(load_survey(tmp_path / "m.safetensors", weights_hash(MODEL)).mistakes) == 0


def test_a_missing_survey_and_one_of_other_weights_are_none(survey, model_path):
    assert load_survey(model_path.with_name("other.safetensors"), survey.model) is None
    assert load_survey(model_path, "0" * 12) is None


def test_a_newer_survey_asks_for_an_upgrade(survey, model_path):
    rewrite(model_path, format_version=3, model=None)
    with pytest.raises(InputError) as refusal:
        load_survey(model_path, survey.model)
    assert refusal.value.code == "newer_survey"


@pytest.mark.parametrize(
    "change",
    [
        {"poses": None},
        {"poses": np.full((60, 9), np.nan, np.float32)},
        {"pose_labels": np.full(60, 7)},
        {"confusion": np.zeros((7, 6), np.int64)},
        {"clear_pixels": np.zeros(3, np.uint8)},
        {"hard_pixels": np.zeros((20, 1, 28, 28), np.uint8)},
        {"mistaken_for": np.zeros(1, np.int64)},
        {"half_support_voters": 0},
        {"routing_changes_winner": 1.5},
        {"split": "train"},
        {"split": np.array("test", dtype=object)},
        {"format_version": np.inf},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_survey_with_a_bad_array_is_called_damaged(survey, model_path, change):
    rewrite(model_path, **change)
    with pytest.raises(InputError) as refusal:
        load_survey(model_path, survey.model)
    assert refusal.value.code == "damaged_survey"


def overwritten(whole):
    """Inside an array, since parts of a zip file's headers are never read."""
    at = zipfile.ZipFile(io.BytesIO(whole)).getinfo("poses.npy").header_offset + 300
    return whole[:at] + bytes(9) + whole[at + 9 :]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[:-30], overwritten],
    ids=["empty", "truncated", "overwritten"],
)
def test_a_broken_archive_is_called_damaged(survey, model_path, damage):
    path = surveys.survey_path(model_path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError) as refusal:
        load_survey(model_path, survey.model)
    assert refusal.value.code == "damaged_survey"
