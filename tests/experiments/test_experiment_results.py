import json
from dataclasses import replace
from itertools import chain

import pytest
import torch

from capsule_core import InputError, load_model
from capsule_core.experiments import shipped, speed
from capsule_core.experiments.any_angle import Poses, Scores
from capsule_core.experiments.contenders import KINDS, load_network
from capsule_core.experiments.crowding import BIN, Crowding
from capsule_core.experiments.data_size import DataSize
from capsule_core.experiments.models import Models
from capsule_core.experiments.overlap import Overlap
from capsule_core.experiments.plan import Plan, quick_plan
from capsule_core.experiments.results import read_result
from capsule_core.experiments.routing_effect import RoutingEffect
from capsule_core.experiments.scrambling import Scrambling
from capsule_core.experiments.suite import EXPERIMENTS, run_overlap_model
from capsule_core.experiments.transformations import Transformations
from capsule_core.experiments.turning import Turning
from capsule_core.formats.checkpoint import shipped_models, weights_hash
from capsule_core.formats.survey import load_survey

FINDINGS = {
    "models": Models,
    "transformations": Transformations,
    "scrambling": Scrambling,
    "data-size": DataSize,
    "overlap": Overlap,
    "crowding": Crowding,
    "speed": speed.Speed,
    "routing": RoutingEffect,
    "turned-cnn": Scores,
    "poses": Poses,
    "turning": Turning,
}


def findings(folder, name):
    return read_result(folder / f"{name}.json", FINDINGS[name]).findings


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_result_carries_its_plan_and_its_data(name, finished, train):
    result = read_result(finished.folder / f"{name}.json", FINDINGS[name])
    assert (result.plan, result.data) == (quick_plan(), train.fingerprint())


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_shipped_result_was_made_by_the_present_plan(name):
    assert read_result(shipped.results_folder() / f"{name}.json", FINDINGS[name]).plan == Plan()


def test_the_claims_share_their_largest_runs(finished):
    models, sizes = findings(finished.folder, "models"), findings(finished.folder, "data-size")
    assert {kind: sizes.accuracy[kind][-1] for kind in KINDS} == {
        kind: models.models[kind].accuracy for kind in KINDS
    }
    assert len(sizes.accuracy["cnn"][0]) == len(quick_plan().seeds)


def test_the_error_per_pair_lies_between_the_error_per_digit_and_twice_it(finished):
    for scores in chain(*findings(finished.folder, "overlap").scores.values()):
        assert 0 < scores.digit_error <= scores.pair_error <= 2 * scores.digit_error


def test_a_new_overlap_model_comes_with_a_survey_of_both_digits_of_every_pair(finished, tmp_path):
    path, _ = run_overlap_model(finished, tmp_path)
    confusion = load_survey(path, weights_hash(load_model(path))).confusion
    assert confusion.sum() == 2 * findings(finished.folder, "overlap").test_pairs


def test_the_histograms_of_crowding_hold_every_digit_about_its_mean():
    found = findings(shipped.results_folder(), "crowding")
    shares = found.different_class_shares
    assert sum(shares) == pytest.approx(1, abs=1e-4)
    centre = sum(share * BIN * (n + 0.5) for n, share in enumerate(shares))
    assert centre == pytest.approx(found.different_class_error, abs=0.5)


def test_the_timed_stages_make_up_the_plain_path():
    network = load_network("capsnet", shipped.networks_folder() / "claims/capsnet.safetensors")
    images = torch.rand(2, 1, 40, 40)
    assert torch.allclose(speed._stages(network, images)["routing"]()[-1].v, network.plain(images))


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (None, "no_result"),
        ("{", "damaged_result"),
        ("[]", "damaged_result"),
        (json.dumps({"format_version": 1, "plan": {}}), "damaged_result"),
        (json.dumps({"format_version": 99}), "damaged_result"),
    ],
)
def test_an_unreadable_result_says_how_to_remake_it(content, code, tmp_path):
    if content:
        (tmp_path / "speed.json").write_text(content)
    with pytest.raises(InputError, match="capsule-lab experiment speed --save") as refusal:
        findings(tmp_path, "speed")
    assert refusal.value.code == code


def test_the_shipped_overlap_model_is_the_one_that_was_measured():
    network, found = load_model("overlap"), findings(shipped.results_folder(), "overlap")
    survey = load_survey(shipped_models()["overlap"], weights_hash(network))
    error = 1 - float(survey.confusion.trace() / survey.confusion.sum())
    assert (network.config, weights_hash(network)) == (
        Plan().overlap_model.config,
        found.shipped_hash,
    )
    assert error == pytest.approx(found.shipped.digit_error, abs=1e-4)


def test_the_shipped_single_digit_networks_follow_the_plan():
    config = Plan().singles.config
    for kind, rule in zip(KINDS, ("dynamic", "none", "dynamic"), strict=True):
        network = load_network(kind, shipped.networks_folder() / f"claims/{kind}.safetensors")
        assert network.config == replace(config, rule=rule)


@pytest.mark.parametrize("name", ["poses", "turning"])
def test_the_shipped_network_of_poses_is_the_one_that_was_measured(name):
    assert findings(shipped.results_folder(), name).shipped_hash == weights_hash(
        load_model("poses")
    )


def test_the_newer_networks_take_the_same_tests_as_the_others(finished):
    changes, cuts, sizes = (
        findings(finished.folder, name) for name in ("transformations", "scrambling", "data-size")
    )
    for name in ("poses", "turned-cnn"):
        found = findings(finished.folder, name)
        assert (found.scrambling.cuts, found.data_size.sizes) == (cuts.cuts, sizes.sizes)
        for change, curve in changes.curves.items():
            assert found.transformations.curves[change].amounts == curve.amounts
