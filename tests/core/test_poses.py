"""The network of poses: its arithmetic by hand, and what the shipped weights read."""

import math

import numpy as np
import pytest
import torch

import capsule_lab as lab
from capsule_core.formats.checkpoint import load_capsnet, shipped_models
from capsule_core.model.poses import geometry
from capsule_core.model.poses.agreement import Candidates, route_poses
from capsule_core.model.poses.parts import blurred, directed, look
from tests.core.drawn_sheets import number, off_by, sheet


@pytest.fixture(scope="module")
def net():
    return lab.load_model("poses")


def names(scene):
    return [whole.name for whole in sorted(scene.wholes, key=lambda whole: whole.x)]


def test_composing_poses_multiplies_their_matrices():
    pose, W = torch.randn(2, 5, 4, generator=torch.Generator().manual_seed(0), dtype=torch.float64)
    matrix = geometry.matrix
    torch.testing.assert_close(matrix(geometry.compose(pose, W)), matrix(pose) @ matrix(W))
    torch.testing.assert_close(matrix(geometry.inverse(pose)), matrix(pose).inverse())


def test_an_angle_is_anticlockwise_on_the_screen():
    assert geometry.angle(torch.tensor([0.0, 0, 0, -2])) == 90  # its right points up, and y is down


def test_a_distance_is_the_same_from_every_viewpoint():
    vote, pose, view = torch.tensor([[12.0, 10, 1, 0.35], [10, 10, 1, 0], [5, -3, 1.2, 0.9]])
    seen = (geometry.compose(view, vote), geometry.compose(view, pose))
    assert geometry.squared_distance(vote, pose) == pytest.approx(2)
    assert geometry.squared_distance(*seen) == pytest.approx(2, abs=1e-4)


def test_a_part_looks_the_same_when_its_ink_is_turned():
    def part(angle, place):
        ink = blurred(sheet(("2", 32, 32, angle), width=64)[None])
        pose = directed(ink, torch.tensor([[place]]), torch.tensor([[1.2]]))
        return float(geometry.angle(pose)), look(ink, pose)

    (before, upright), (after, turned) = part(0, (38.0, 26.0)), part(90, (26.0, 26.0))
    assert off_by(after - before, 90) < 3
    assert (upright - turned).abs().max() < 0.1


def test_routing_hands_each_voter_to_the_whole_that_it_agrees_with_and_an_outlier_to_none():
    wholes = torch.tensor([[10.0, 10, 1, 0], [40, 10, 0, 1]])
    votes = torch.full((5, 2, 1, 4), 99.0)
    votes[:2, 0, 0] = wholes[0] + torch.tensor([[1.0, 0, 0, 0], [-1, 0, 0, 0]])
    votes[2:4, 1, 0] = wholes[1]
    candidates = Candidates(torch.ones(2), wholes, torch.ones(2), torch.ones(5, 2), 0.002)
    routed = route_poses(votes, torch.ones(5, 2, 1), candidates, 3)
    torch.testing.assert_close(routed.c[0], torch.full((5, 3), 1 / 3))
    assert routed.c[-1].argmax(-1).tolist() == [0, 0, 1, 1, 2]
    torch.testing.assert_close(routed.pose[-1], wholes, atol=1e-3, rtol=0)
    # All five count at first. In the end the other whole's two do not, and the outlier still does.
    fit = 1 / (1 + 0.25 / 4) ** 2
    assert routed.presence[0].tolist() == pytest.approx([2 * fit / 5, 2 / 5], abs=0.01)
    assert routed.presence[-1].tolist() == pytest.approx([2 * fit / 3, 2 / 3], abs=0.01)


@pytest.mark.parametrize(
    ("angle", "size", "pen"), [(0, 20, 2.2), (70, 14, 1.5), (-135, 38, 1.4), (180, 30, 4.5)]
)
def test_every_digit_is_found_with_its_pose_whatever_the_pen(net, angle, size, pen):
    for digit in "0123456789":
        (whole,) = net.parse(sheet((digit, 50, 30, angle, size), pen=pen)).wholes
        found = dict(whole.readings)[digit]
        assert math.dist((whole.x, whole.y), (50, 30)) < 0.25 * size
        assert 0.7 < whole.size / (size + pen) < 1.3
        assert off_by(found, angle) < 25 or (digit in "018" and off_by(found, angle) > 150)


@pytest.mark.parametrize("angle", [0, 60, 180, -100])
def test_a_number_is_read_along_its_own_line(net, angle):
    scene = net.parse(sheet(*number("4796", angle), height=128))
    (read,) = scene.numbers
    assert read.text == "".join(whole.name for whole in read.wholes) == "4796"
    assert len(scene.wholes) == 4
    assert off_by(read.angle, angle) < 12
    assert [w.presence for w in scene.wholes] == sorted(w.presence for w in scene.wholes)[::-1]


@pytest.mark.parametrize("text", ["10", "101", "2008", "69", "11"])
def test_an_upright_number_that_could_be_upside_down_is_read_upright(net, text):
    (read,) = net.parse(sheet(*number(text), height=128)).numbers
    assert (read.text, off_by(read.angle, 0) < 15) == (text, True)


def test_two_lines_are_two_numbers(net):
    lines = (*number("352", middle=(64, 30)), *number("74", middle=(56, 66)))
    assert [n.text for n in net.parse(sheet(*lines, height=96)).numbers] in (
        ["352", "74"],
        ["74", "352"],
    )


@pytest.mark.parametrize(("angle", "order"), [(10, ["6", "9"]), (170, ["9", "6"])])
def test_a_lone_6_has_both_readings_and_the_upright_one_is_first(net, angle, order):
    (whole,) = net.parse(sheet(("6", 64, 32, angle))).wholes
    assert [reading.name for reading in whole.readings] == order
    assert off_by(*(reading.angle for reading in whole.readings)) == pytest.approx(180)


def test_neighbours_make_a_6_a_9(net):
    scene = net.parse(sheet(("4", 88, 32, 180), ("6", 64, 32, 0), ("7", 40, 32, 180)))
    (read,) = scene.numbers
    assert (read.text, read.wholes[1].alone.name, len(read.wholes[1].readings)) == ("497", "6", 1)


def test_twins_are_two_and_digits_that_face_different_ways_are_no_number(net):
    scene = net.parse(sheet(("3", 30, 32, 80), ("3", 62, 32, -120), ("5", 96, 32, 0)))
    assert (names(scene), scene.numbers) == (["3", "3", "5"], ())


SCRIBBLE = [np.random.default_rng(0).uniform(10, 54, (30, 2))]
NOTHING = {
    "empty": torch.zeros(1, 64, 64),
    "one pixel": torch.ones(1, 1, 1),
    "dot": lab.render_sheet([[(20, 20)]], 64, 64, pen=4),
    "scribble": lab.render_sheet(SCRIBBLE, 64, 64),
    "block": lab.render_sheet([[(20, y), (76, y)] for y in range(20, 48)], 64, 96),
    "star": sheet(("star", 64, 32, 0, 30)),
    "full": torch.ones(1, 256, 256),
    "noise": torch.rand(1, 96, 96, generator=torch.Generator().manual_seed(0)),
}


@pytest.mark.parametrize("name", NOTHING)
def test_ink_that_is_nothing_known_is_left_unexplained(net, name):
    scene = net.parse(NOTHING[name])
    assert (scene.wholes, scene.numbers) == ((), ())
    assert len(scene.unexplained) == len(scene.parts.pose)
    assert all(trace.c.isfinite().all() for trace in scene.traces)


def test_each_layers_trace_holds_what_its_rule_says(net):
    scene = net.parse(sheet(*number("257", middle=(50, 32)), ("star", 120, 32), width=150))
    first, second = scene.traces
    assert sorted(first.class_names) == ["2", "5", "7", "∅"]
    assert second.class_names == ("257", "∅")
    for trace, found in ((first, scene.wholes), (second, scene.numbers)):
        assert trace.rule.measure == "pose"
        torch.testing.assert_close(trace.c, trace.b.softmax(-1))
        means = torch.einsum("brij,bijd->brjd", trace.weight, trace.u_hat)
        torch.testing.assert_close(trace.s[..., :2], means[..., :2], atol=1e-3, rtol=0)
        torch.testing.assert_close(
            geometry.angle(trace.s), geometry.angle(means), atol=0.01, rtol=0
        )
        assert trace.lengths[0, -1, :-1].tolist() == pytest.approx([x.presence for x in found])
        claim = trace.lengths[:, :-1, None] * trace.agreement[:, :-1]
        torch.testing.assert_close(trace.b[:, 1:, :, :-1].exp(), claim[..., :-1], atol=1e-5, rtol=0)


def test_a_saved_trace_keeps_its_rule_and_is_not_taken_for_a_faulty_procedure_1(net, tmp_path):
    trace = net.parse(sheet(*number("25", middle=(64, 32)))).traces[0]
    lab.save_trace(trace, tmp_path / "t.npz")
    loaded = lab.load_trace(tmp_path / "t.npz")
    assert (loaded.rule, loaded.answers) == (trace.rule, 2)
    assert lab.check(loaded) == []


@pytest.mark.parametrize(
    ("image", "code"),
    [
        (np.zeros((1, 28, 28), "float32"), "bad_image"),
        (torch.zeros(28, 28), "bad_image"),
        (torch.zeros(3, 28, 28), "bad_image"),
        (torch.zeros(1, 0, 28), "bad_image"),
        (torch.full((1, 28, 28), 255.0), "bad_image"),
        (torch.full((1, 28, 28), math.nan), "bad_image"),
        (torch.zeros(1, 28, 257), "sheet_too_large"),
    ],
)
def test_a_bad_image_is_refused(net, image, code):
    with pytest.raises(lab.InputError) as refusal:
        net.parse(image)
    assert refusal.value.code == code


def test_it_is_not_offered_or_opened_where_a_capsnet_is_needed():
    assert "poses" not in shipped_models()
    with pytest.raises(lab.InputError, match="needs a CapsNet"):
        load_capsnet("poses")
