"""The story's arithmetic, against values worked by hand and against the core."""

import math

import pytest
import torch
from pytest import approx
from torch.testing import assert_close

from capsule_core import CapsNetConfig, margin_loss, reconstruction_loss, route, squash
from dashboard.models.wire import pictures
from tests.web.node import in_node

NAMES = ("matrices", "shapes", "pooling", "neuron", "votes", "loss", "cost", "chance")
MODULES = " ".join(f"maths/toys/{name}.js" for name in NAMES)


def value(expression, **values):
    return in_node(MODULES, f"return {expression};", **values)


def routed(votes, iterations=3):
    return route(torch.tensor([votes], dtype=torch.float), iterations)


def test_pooling_cannot_tell_a_scrambled_face_from_a_whole_one():
    whole, jumbled, scrambled = value("[WHOLES.face, JUMBLED, SCRAMBLED].map(detect)")
    assert [each["pooled"] for each in whole + jumbled + scrambled] == approx([1] * 9, abs=0.01)
    assert [each["peak"] for each in scrambled] == [[5, -12], [-13, -3], [4, 11]]


def test_pooling_misses_a_turned_face():
    faces = value("[20, 45, 90, 180].map((angle) => detect(partsAt([0, 0, angle])))")
    assert max(min(each["pooled"] for each in face) for face in faces) < value("THRESHOLD")


def test_turn_by_30_then_right_by_2_then_halve():
    M = value("product(scaling(0.5), translation(2, 0), rotation(30))")
    cos = 3**0.5 / 4
    assert_close(torch.tensor(M), torch.tensor([[cos, -0.25, 1], [0.25, cos, 0], [0, 0, 1]]))
    assert value("apply(M, [[0, 2]])[0]", M=M) == approx([0.5, 3**0.5 / 2])


def test_moving_first_ends_where_the_answer_to_the_guess_says():
    corner = value("apply(product(scaling(0.5), rotation(30), translation(2, 0)), [[0, 0]])[0]")
    assert corner == approx([0.87, 0.5], abs=0.005)


def test_a_camera_to_the_right_or_above_sees_that_side_nearest():
    assert value("apply(seenFrom(90, 0, 5), [[1, 0, 0]])[0]") == approx([0, 0, -4])
    assert value("apply(seenFrom(0, 90, 5), [[0, 1, 0]])[0]") == approx([0, 0, -4])
    assert value("project([1, 2, -4])") == [0.25, 0.5]


def test_squash_is_the_cores_and_gives_the_lengths_in_the_answer_to_the_guess():
    s = torch.tensor([[0.5, 0], [0, 1], [-2, 0], [0, 4], [0, 0], [3, -4], [0.01, 0.02]])
    v = torch.tensor(value("s.map(squash)", s=s))
    assert_close(v, squash(s))
    assert v.norm(dim=-1)[:4].tolist() == approx([0.2, 0.5, 0.8, 0.94], abs=0.005)


def test_the_vector_neuron_squashes_the_dragged_sum():
    both = value("neurons(3, 4)")
    assert (both["s"], both["v"]) == (approx([3, 4]), approx([15 / 26, 20 / 26]))


def test_the_scalar_neuron_is_a_relu_of_its_weighted_sum():
    # Undoing W on the votes for s = (1, 0) gives first numbers 0.3, 0.8 and 0.7 √½.
    a = 0.8 * 0.3 + 0.5 * 0.8 + 0.3 * 0.7 * 0.5**0.5
    right, left = value("[neurons(1, 0), neurons(-1, 0)]")
    assert (right["h"], left["a"], left["h"]) == approx((a + 0.1, 0.1 - a, 0))


def test_an_outlier_is_voted_out_and_the_mean_moves_to_the_cluster():
    routing = routed(value("planeVotes(POINTS)"), 4)
    c, cluster = routing.c[0, :, :, 0], routing.u_hat[0, :-1, 0].mean(dim=0)
    away = (routing.s[0, :, 0] / c.sum(dim=1, keepdim=True) - cluster).norm(dim=-1)
    assert (c[:, -1].diff() < 0).all() and (c[:, :-1].diff(dim=0) > 0).all()
    assert c[-1, -1] < 0.02 and c[-1, :-1].min() > 0.9
    assert away[0] > 0.6 and away[-1] < 0.05


@pytest.mark.parametrize("pose", [[0, 0, 0], [5, -3, 70]])
@pytest.mark.parametrize(("j", "whole"), [(0, "face"), (1, "boat")])
def test_the_parts_of_a_whole_agree_on_it_in_any_pose(j, whole, pose):
    found = value("faceVotes(partsAt(pose, WHOLES[whole]))", whole=whole, pose=pose)
    assert [row[j] for row in found["predictions"]] == [approx(pose, abs=1e-4)] * 3
    routing = routed(found["votes"])
    lengths, c = routing.lengths[0], routing.c[0]
    assert float(lengths[0, j]) == approx(2.25 / 3.25)  # three unit votes at ½ each
    assert lengths[-1, j] > 0.8 > 0.3 > lengths[-1, 1 - j]
    assert (c[-1, :, j] > 0.7).all()


def test_votes_are_counted_as_agreeing_only_where_their_faces_coincide():
    faces = "[partsAt([4, 2, 135]), {...WHOLES.face, nose: [9, 0, 0]}, JUMBLED, SCRAMBLED]"
    count = "(poses) => mostInAgreement(faceVotes(poses).predictions.map(([face]) => face))"
    assert value(f"{faces}.map({count})") == [3, 2, 1, 1]


def test_chance_agreement_falls_as_the_notes_say():
    shares = value(
        """[1, 2, 4, 16].map((n) => [0, 1, 2, 3].flatMap((seed) => randomVotes(seed, 3000, 16))
            .filter((votes) => agreeIn(votes, n)).length / 12000)"""
    )
    assert shares == approx([(7 / 27) ** n for n in (1, 2, 4, 16)], rel=0.25, abs=1e-6)
    assert approx(2e9, rel=0.25) == (27 / 7) ** 16


def test_the_jumble_that_fools_pooling_elects_nothing():
    # Three votes at right angles, with ½ each: ‖s‖² = ¾.
    lengths = routed(value("faceVotes(SCRAMBLED).votes")).lengths[0, -1]
    assert lengths.tolist() == approx([3 / 7] * 2, abs=0.03)


def test_a_part_dragged_away_from_a_face_loses_its_coupling():
    c = routed(value("faceVotes({...WHOLES.face, nose: [15, 14, 0]}).votes")).c[0, -1, :, 0]
    assert c[1] < min(c[0], c[2]) - 0.1


@pytest.mark.parametrize(
    ("settings", "by_hand"), [((0.9, 0.1, 0.5), [0.25, 0.08, 0]), ((1, 0, 1), [0.36, 0.25, 0.0025])]
)
def test_margin_terms_follow_the_settings_and_add_up_to_the_cores_loss(settings, by_hand):
    lengths = torch.tensor([0.4, 0.5, 0.05])
    named = dict(zip(("mPlus", "mMinus", "lam"), settings, strict=True))
    terms = value(
        "all.map((each, j) => marginTerm(each, j === 0, named))", all=lengths, named=named
    )
    assert terms == approx(by_hand)
    core = margin_loss(lengths.view(1, 3, 1), torch.tensor([0]), *settings)
    assert sum(terms) == approx(float(core))


def test_cross_entropy_stays_at_log_2_for_two_perfect_answers():
    assert value("crossEntropy([0.95, 0, 0.95], [0, 2])") == approx(math.log(2))
    assert value("marginTerm(0.95, true, {mPlus: 0.9})") == 0


def test_the_squared_error_is_the_cores():
    images = torch.arange(32).view(2, 1, 4, 4) ** 2 % 256 / 255
    core = reconstruction_loss(images[:1], images[1:])
    assert value("squaredError(...images)", images=pictures(images)) == approx(float(core))


def test_two_digits_are_shifted_apart_added_and_clipped():
    images = [{"width": 2, "data": [level] * 4} for level in (200, 100)]
    both = value("overlaid(images, 3).data", images=images)
    assert both == [200, 200, 0, 200, 255, 100, 0, 100, 100]


def test_votes_cost_the_product_of_places_and_classes():
    paper, odd, large = value("[cost(28, 10), cost(51, 10), cost(224, 1000)]")
    assert paper["weights"] == 1_474_560
    assert odd["inputs"] == CapsNetConfig(image_size=51).primary_capsules
    assert large["votes"] == 104 * 104 * 32 * 1000
    assert large["weights"] / paper["weights"] == approx(30_000, rel=0.01)
