import math

import pytest
import torch
from torch.testing import assert_close

from capsule_core import render_strokes
from capsule_core.lessons import loss, matrices, pooling
from capsule_core.lessons.face import elect
from capsule_core.lessons.layers import cost, layers
from capsule_core.lessons.matrices import Placement
from capsule_core.lessons.neuron import neurons
from capsule_core.lessons.shapes import WHOLES

SCRAMBLED = {"eyes": Placement(5, -12), "nose": Placement(-13, -3), "mouth": Placement(4, 11)}


def moved(whole, pose):
    return {name: Placement.of(pose.matrix @ at.matrix) for name, at in WHOLES[whole].items()}


def test_pooling_cannot_tell_a_scrambled_face_from_a_whole_one():
    whole, scrambled = pooling.detect(WHOLES["face"]), pooling.detect(SCRAMBLED)
    assert (whole.score, scrambled.score) == pytest.approx((1, 1), abs=0.01)
    assert scrambled.peaks.tolist() == [[5, -12], [-13, -3], [4, 11]]


@pytest.mark.parametrize("angle", [20, 45, 90, 180])
def test_pooling_misses_a_turned_face(angle):
    assert pooling.detect(moved("face", Placement(0, 0, angle))).score < pooling.THRESHOLD


def test_turn_by_30_then_right_by_2_then_halve():
    product = matrices.scaling(0.5) @ matrices.translation(2, 0) @ matrices.rotation(30)
    quarter_root_3 = 3**0.5 / 4
    assert_close(
        product, torch.tensor([[quarter_root_3, -0.25, 1], [0.25, quarter_root_3, 0], [0, 0, 1]])
    )
    assert matrices.apply(product, torch.tensor([0.0, 2])).tolist() == pytest.approx(
        [0.5, 3**0.5 / 2]
    )


def test_a_camera_to_the_right_or_above_sees_that_side_nearest():
    right, top = torch.eye(3)[:2]
    assert_close(matrices.apply(matrices.seen_from(90, 0, 5), right), torch.tensor([0.0, 0, -4]))
    assert_close(matrices.apply(matrices.seen_from(0, 90, 5), top), torch.tensor([0.0, 0, -4]))
    assert matrices.project(torch.tensor([1.0, 2, -4])).tolist() == [0.25, 0.5]


def test_the_vector_neuron_squashes_the_dragged_sum():
    both = neurons(3, 4)
    assert both.s.tolist() == pytest.approx([3, 4])
    assert both.v.tolist() == pytest.approx([15 / 26, 20 / 26])


def test_the_scalar_neuron_is_a_relu_of_its_weighted_sum():
    # Undoing W on the votes for s = (1, 0) gives first numbers 0.3, 0.8 and 0.7 √½.
    a = 0.8 * 0.3 + 0.5 * 0.8 + 0.3 * 0.7 * 0.5**0.5
    assert float(neurons(1, 0).h) == pytest.approx(a + 0.1)
    assert (float(neurons(-1, 0).a), float(neurons(-1, 0).h)) == pytest.approx((0.1 - a, 0))


@pytest.mark.parametrize("pose", [Placement(0, 0, 0), Placement(5, -3, 70)])
@pytest.mark.parametrize(("j", "whole"), [*enumerate(WHOLES)])
def test_the_parts_of_a_whole_agree_on_it_in_any_pose(j, whole, pose):
    election = elect(moved(whole, pose), 3)
    assert [row[j] for row in election.predictions] == [pytest.approx(pose, abs=1e-4)] * 3
    lengths, c = election.routing.lengths, election.routing.c
    assert float(lengths[0, j]) == pytest.approx(2.25 / 3.25)  # three unit votes at ½ each
    assert lengths[-1, j] > 0.8 > 0.3 > lengths[-1, 1 - j]
    assert (c[-1, :, j] > 0.7).all()


def test_the_jumble_that_fools_pooling_elects_nothing():
    # Three votes at right angles, with ½ each: ‖s‖² = ¾.
    assert elect(SCRAMBLED, 3).routing.lengths[-1].tolist() == pytest.approx([3 / 7] * 2, abs=0.03)


def test_a_part_dragged_away_from_a_face_loses_its_coupling():
    c = elect({**WHOLES["face"], "nose": Placement(15, 14)}, 3).routing.c[-1, :, 0]
    assert c[1] < min(c[0], c[2]) - 0.1


def test_margin_terms_follow_the_settings():
    lengths, present = torch.tensor([0.4, 0.5, 0.05]), torch.tensor([True, False, False])
    assert loss.margin_terms(lengths, present, loss.Margins()).tolist() == pytest.approx(
        [0.25, 0.08, 0]
    )
    assert loss.margin_terms(lengths, present, loss.Margins(1, 0, 1)).tolist() == pytest.approx(
        [0.36, 0.25, 0.0025]
    )


def test_cross_entropy_stays_at_log_2_for_two_perfect_answers():
    lengths = torch.tensor([0.95, 0, 0.95])
    assert float(loss.cross_entropy(lengths, lengths > 0)) == pytest.approx(math.log(2))
    assert not loss.margin_terms(lengths, lengths > 0, loss.Margins()).any()


def test_the_layers_have_the_papers_shapes_and_counts(shipped):
    found = layers(shipped, render_strokes([[(0, 0), (0, 1)]]))
    assert [(tuple(each.output.shape), each.parameters) for each in found.values()] == [
        ((28, 28), 0),
        ((256, 20, 20), 20_992),
        ((1152, 8), 5_308_672),
        ((1152, 10, 16), 1_474_560),
        ((10, 16), 0),
        ((28, 28), 1_411_344),
    ]


def test_votes_cost_the_product_of_places_and_classes():
    assert cost(28, 10).weights == 1_474_560
    assert cost(224, 1000).votes == 104 * 104 * 32 * 1000
