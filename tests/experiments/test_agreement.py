from dataclasses import replace

import pytest
import torch

from capsule_core import load_model
from capsule_core.experiments import agreement, shipped
from capsule_core.formats.checkpoint import find_model, weights_hash
from capsule_core.formats.survey import load_survey
from capsule_core.model import what_if


@pytest.fixture(scope="module")
def model():
    return load_model("parts").requires_grad_(False)


@pytest.fixture(scope="module")
def digits(model):
    return load_survey(find_model("parts"), weights_hash(model)).clear


def lengths_of(model, name):
    case = shipped.agreement().cases[name]
    lengths = model.trace(case.image[None]).lengths[0]
    assert lengths[-1].argmax() == case.winner
    return case, lengths


def test_the_shipped_figures_are_those_of_the_shipped_weights(model):
    assert shipped.agreement().model == weights_hash(model)


def test_the_clear_case_has_one_long_capsule(model):
    case, lengths = lengths_of(model, "clear")
    assert case.winner == case.label != 1
    assert lengths[-1, case.winner] > 0.85
    assert lengths[-1, case.rival] < 0.2


def test_the_ambiguous_case_has_two_long_capsules(model):
    case, lengths = lengths_of(model, "ambiguous")
    assert lengths[-1, case.rival] > 0.5


def test_the_scrambled_case_has_the_clear_ones_pixels_and_no_long_capsule(model):
    case, lengths = lengths_of(model, "scrambled")
    whole = shipped.agreement().cases["clear"].image
    assert case.image.flatten().sort().values.equal(whole.flatten().sort().values)
    assert lengths[-1].max() < 0.5


def test_in_the_overturned_case_routing_corrects_the_answer(model):
    case, lengths = lengths_of(model, "overturned")
    assert lengths[0].argmax() == case.rival != case.label == case.winner


def test_wrong_parts_are_measured_as_the_page_hands_them_out(model, digits):
    images, donors = digits.images, digits.images.roll(1, 0)
    reading, windows = agreement.read(model, images), model.windows.cut(donors)

    def misled(count):
        ranked = zip(model.trace(images), reading.ranking[:, :count], windows, strict=True)
        return [what_if.misled(model, t, i.tolist(), parts[i][None]) for t, i, parts in ranked]

    def held(count):
        winners = torch.stack([trace.lengths[0, -1].argmax() for trace in misled(count)])
        return float((winners == reading.winners).double().mean())

    strongest = reading.ranking[:, 0]
    one = agreement.outlier(model, reading, windows[range(len(images)), strongest])
    after = [
        t.c[0, -1, i, j] for t, i, j in zip(misled(1), strongest, reading.winners, strict=True)
    ]
    assert one.coupling_after == pytest.approx(float(torch.stack(after).median()), abs=1e-4)
    many = agreement.many_wrong_parts(model, reading, model.primary_capsules(donors))
    assert dict(zip(many.voters, many.held, strict=True))[8] == held(8) < held(1) == one.held


def test_guesses_follow_the_pose_only_in_a_trained_network(model, digits):
    random = what_if.untrained(model.config)
    assert min(agreement.measure(model, digits).equivariance.values()) > 0.85
    reading = agreement.read(random, digits.images)
    assert max(agreement.equivariance(random, reading, digits.images).values()) < 0.75


def test_the_file_gives_back_the_cases_and_may_lack_some(tmp_path):
    found = shipped.agreement()
    fewer = replace(found, cases={"clear": found.cases["clear"]})
    agreement.write_agreement(tmp_path / "agreement.json", fewer)
    assert agreement.read_agreement(tmp_path / "agreement.json") == fewer
