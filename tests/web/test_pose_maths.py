"""The Pose page's arithmetic, in the browser's own modules."""

import pytest
import torch
from torch.testing import assert_close

from capsule_core.analysis.pose import draw
from capsule_core.analysis.shape import measure
from dashboard.models.library import open_model
from dashboard.models.wire import pictures
from tests.analysis.test_pose_by_hand import box
from tests.web.node import in_node

MODULES = "maths/shape.js maths/moves.js maths/meanings.js"


def meanings(decode, vector):
    """What the page finds, with ``decode`` drawing the vectors that it asks for."""
    ask = """let all; const blank = {data: [0]};
    await meaningsOf(vector, async (v) => (all = v).map(() => blank)); return all"""
    images = decode(torch.tensor(in_node(MODULES, ask, vector=vector)))
    find = "return meaningsOf(vector, async () => images)"
    return in_node(MODULES, find, vector=vector, images=pictures(images))


def names_of_dimensions(network, vector, output):
    return [each["names"] for each in meanings(lambda v: draw(network, v, output), vector)]


def test_the_browser_measures_ink_as_python_does():
    images = torch.cat([open_model("mnist").survey.clear.images, torch.zeros(1, 1, 28, 28)])
    found = in_node(
        MODULES, "return images.map((ink) => measure(ink, 28))", images=images.flatten(1)
    )
    assert_close(torch.tensor(found), measure(images), atol=1e-3, rtol=0)


def test_a_change_counts_as_a_share_of_what_it_changes():
    body = "return effectsOf([0, 0, 0, 0, 0, 0], [1, 0.1, 3, 4, 1, -1], [2, 0, 12, 20, 14, 14])"
    assert in_node(MODULES, body) == pytest.approx([0.5, 0.1, 0.25, 0.2, 0.1, -0.1])


def test_a_dimension_is_named_after_the_one_or_two_effects_that_stand_out():
    cases = [
        ([1, 0.2, 0, 0, 0, 0], ["thickness"]),
        ([0, -2, 1, 0, 0, 0], ["slant"]),
        ([0, 0, 1, 0, 0.3, 0], ["width"]),
        ([0, 0, 0, -1, 0, 0], ["height"]),
        ([0, 0.7, 0, 0, 0.6, 0.8], ["position"]),
        ([0.9, 1, 0, 0, 0, 0], ["slant", "thickness"]),
        ([1, 0.9, -0.9, 0, 0, 0], ["mixed"]),
        ([0.05, 0, 0, 0, 0, 0], ["mixed"]),
    ]
    effects, names = zip(*cases, strict=True)
    assert in_node(MODULES, "return all.map(namesOf)", all=effects) == [*names]


def test_meanings_come_from_what_the_decoder_draws_and_not_from_its_brightness():
    def decode(v):  # dimension 0 moves a bar right, 1 makes it taller, 2 fades it into a haze
        steps = (4 * v).round().long().tolist()
        bars = [box(8 - 2 * tall, 12 + x, 12 + 4 * tall, 3) for x, tall, _ in steps]
        return torch.where(
            v[:, 2, None, None, None] < 0, 0.05 + 0.3 * torch.stack(bars), torch.stack(bars)
        )

    found = meanings(decode, torch.zeros(3))
    assert [each["names"] for each in found] == [["position"], ["height"], ["mixed"]]
    assert found[0]["effects"] == pytest.approx([0, 0, 0, 0, 2 / 6, 0], abs=1e-4)
    assert found[2]["effects"] == pytest.approx([0] * 6)


def test_dimension_0_of_the_opening_sample_is_thickness(shipped):
    opening = open_model("mnist").survey.clear[:1]
    output = int(opening.labels)
    names = names_of_dimensions(shipped, shipped(opening.images)[0, output], output)
    assert names[0] == ["thickness"]
    assert any(len(each) == 2 for each in names)


def test_the_sweep_moves_one_dimension_in_the_papers_steps():
    vector = torch.linspace(-0.3, 0.3, 16)
    body = "return sweepVectors(vector, vector.map(() => sweepOffsets(0.25)))"
    moves = 0.05 * torch.arange(-5, 6)[:, None] * torch.eye(16)[:, None]
    assert_close(torch.tensor(in_node(MODULES, body, vector=vector)), vector + moves.flatten(0, 1))


def test_holding_the_length_changes_only_the_direction():
    body = "return [false, true].flatMap((hold) => perturb([0.5, 0], [0.1, 0.8], hold))"
    assert in_node(MODULES, body) == pytest.approx([0.6, 0.8, 0.3, 0.4])


def test_a_morph_ends_at_both_digits_and_does_not_sag_between():
    path = in_node(MODULES, "return [0, 0.5, 1].map((t) => morph([0.9, 0], [0, 0.9], t))")
    assert_close(torch.tensor(path), 0.9 * torch.tensor([[1, 0], [0.5**0.5] * 2, [0, 1]]))
