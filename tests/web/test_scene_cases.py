"""What the shipped network makes of the page's sheets, with no browser."""

import numpy as np
import pytest

from dashboard.calls.scene import SceneCall, shipped_poses
from dashboard.models.trace_numbers import numbers
from tests.web.node import in_node
from tests.web.sheets import HEART, OTHER_HEART, read, requests

SUMMARY = """{
    wholes: names(scene.wholes),
    numbers: scene.numbers.map(({text}) => text),
    angles: scene.wholes.map(({pose}) => angleOf(pose)),
    places: scene.wholes.map(({pose}) => pose[0]),
    alone: scene.wholes.map(({alone}) => names(alone)),
    unexplained: scene.unexplained.map((i) => scene.parts[i][0]),
    parts: scene.parts.map(([x]) => x),
}"""


def off_by(angles, wanted):
    return np.abs((np.subtract(angles, wanted) + 180) % 360 - 180).max()


@pytest.fixture(scope="module")
def cases():
    summaries = read("Object.values(CASES).map((make) => make())", SUMMARY)
    return dict(
        zip(in_node("maths/scene/cases.js", "return Object.keys(CASES)"), summaries, strict=True)
    )


def test_the_page_opens_on_a_number_at_an_angle(cases):
    assert (cases["opening"]["wholes"], cases["opening"]["numbers"]) == ("2 7 5 4", ["275"])
    assert off_by(cases["opening"]["angles"], [25, 25, 25, -115]) < 20
    assert cases["turned"]["numbers"] == ["275"]
    assert off_by(cases["turned"]["angles"], 140) < 20


def test_a_number_upside_down_is_read_from_the_right(cases):
    case = cases["upside_down"]
    assert (case["wholes"], case["numbers"]) == ("4 7 9 6", ["4796"])
    assert off_by(case["angles"], 180) < 25
    assert case["places"] == sorted(case["places"], reverse=True)


def test_the_same_6_is_a_6_alone_and_a_9_among_its_neighbours(cases):
    case = cases["six_or_nine"]
    assert (case["wholes"], case["numbers"]) == ("4 9 7 6", ["497"])
    assert case["alone"] == ["4", "6 9", "7", "6 9"]


def test_a_scrambled_digit_is_left_unexplained_beside_the_whole_one(cases):
    case = cases["scrambled"]
    assert case["wholes"] == "5"
    assert case["places"][0] < 500
    right = [x for x in case["parts"] if x > 500]
    assert len(right) > 15
    assert [x for x in case["unexplained"] if x > 500] == right


def test_two_of_a_kind_are_two_while_apart_and_one_when_crowded(cases):
    assert cases["crowding"]["wholes"] == "3"
    assert read("[{...CASES.crowding(), move: STILL}]", "names(scene.wholes)") == ["3 3"]


@pytest.mark.parametrize(("height", "angle"), [(45, 0), (90, 130), (200, -70), (420, 40)])
def test_every_digit_is_read_at_any_size_that_fits_the_sheet(height, angle):
    sheets = "[...'0123456789'].map((d) => sheetOf(written(d, MIDDLE, angle, height)))"
    found = read(sheets, "scene.wholes.map((w) => names(w.alone))", height=height, angle=angle)
    assert [len(each) for each in found] == [1] * 10
    assert all(str(digit) in each[0].split() for digit, each in enumerate(found))


def test_a_large_digit_and_a_small_one_are_read_together():
    sheet = "sheetOf([...written('3', [250, 250], 0, 300), ...written('7', [700, 250], 60, 125)])"
    assert read(f"[{sheet}]", "names(scene.wholes)") == ["3 7"]


def test_a_dot_a_scribble_and_a_sheet_full_of_ink_are_nothing():
    scribble = np.random.default_rng(0).uniform(100, 400, (40, 2)).round().tolist()
    full = [[1000 * (n % 2), 5 * n] for n in range(101)]
    sheets = "inks.map((stroke) => sheetOf([stroke]))"
    assert read(sheets, "names(scene.wholes)", inks=[[[500, 250]], scribble, full]) == [""] * 3


def test_a_turn_changes_the_chosen_parts_pose_and_vote_but_not_its_w():
    (vote,) = read("[CASES.one_digit()]", "scene.shownVote")
    part = {"pose": vote["part"], "name": vote["name"], "guess": vote["guess"]}
    turns = [0, 37, 90, -140]
    sheets = "turns.map((turn) => ({...CASES.one_digit(), part, move: {...STILL, turn}}))"
    each = """[scene.shownVote.W, angleOf(scene.shownVote.pose),
        gap(scene.shownVote.pose, scene.chosen.pose)]"""
    W, angles, misses = map(np.array, zip(*read(sheets, each, part=part, turns=turns), strict=True))
    assert (np.abs(W - vote["W"]) < [0.8, 0.8, 0.06, 0.06]).all()
    assert off_by(angles - angles[0], turns) < 4
    assert misses.max() < 40  # of a digit that is 250 tall


def test_a_heart_that_is_drawn_once_is_found_on_its_side_among_digits():
    heart = "moved(strokesOf(other), poseAt([500, 250], 90, 1.6))"
    sheet = f"""sheetOf([...written('2', [170, 250], 0, 160), ...{heart},
        ...written('7', [830, 250], 50, 160)])"""
    symbols = "[symbolOf('heart', strokesOf(heart))]"
    (found,) = read(f"[{sheet}]", SUMMARY, symbols, heart=HEART, other=OTHER_HEART)
    assert found["wholes"] == "2 heart 7"
    assert off_by(found["angles"][1], 90) < 15


def test_the_storys_star_is_found_from_one_drawing():
    assert read("[SYMBOL_CASE.sheet()]", "names(scene.wholes)", "[SYMBOL_CASE.symbol('☆')]") == [
        "7 ☆"
    ]


def test_the_page_reads_the_tensors_as_python_does():
    sheets = "[CASES.six_or_nine()]"
    ours = shipped_poses().parse(SceneCall.model_validate(requests(sheets)[0]).image.tensor())
    each = """{
        wholes: scene.wholes.map((w) => [w.presence, w.parts, w.name, angleOf(w.pose)]),
        order: partsInOrder(scene),
        layers: [firstLayer(scene), secondLayer(scene)],
    }"""
    (page,) = read(sheets, each)
    strongest = sorted(range(len(ours.wholes)), key=lambda j: -page["wholes"][j][0])
    for whole, j in zip(ours.wholes, strongest, strict=True):
        presence, parts, name, angle = page["wholes"][j]
        assert (tuple(parts), name) == (whole.parts, whole.readings[0].name)
        assert presence == pytest.approx(whole.presence, abs=1e-4)
        assert off_by(angle, whole.readings[0].angle) < 0.01

    orders = ((np.argsort(page["order"]), [*strongest, -1]), (strongest, [0, -1]))
    for theirs, trace, (voters, outputs) in zip(page["layers"], ours.traces, orders, strict=True):
        assert theirs["rule"] == in_node("", "return rule", rule=numbers(trace)["rule"])
        u_hat, b, c, s, v = (np.array(theirs[name]) for name in ("uHat", "b", "c", "s", "v"))
        np.testing.assert_allclose(u_hat[voters][:, outputs], trace.u_hat[0], atol=1e-3)
        for mine, python in ((b, trace.b), (c, trace.c)):
            np.testing.assert_allclose(mine[:, voters][..., outputs], python[0], atol=1e-3)
        for mine, python in ((s, trace.s), (v, trace.v)):
            np.testing.assert_allclose(mine[:, outputs], python[0], atol=1e-3)
