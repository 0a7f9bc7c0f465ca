import re
import runpy

import numpy as np
import pytest

import capsule_lab as lab
from capsule_core.homework.tasks import tasks
from tests.docs.manual import ROOT
from tests.own_network.test_manual_and_exercise import exercise_code

PATH = ROOT / "examples/exercise_solutions.py"
SOLUTIONS = PATH.read_text(encoding="utf-8")


def defined_by(code):
    exec(code, names := {"__name__": "answers"})
    return names


def test_the_solutions_earn_every_point_that_the_manual_lists():
    score = lab.score_homework(runpy.run_path(str(PATH)), hints=2)
    manual = (ROOT / "docs/homework.md").read_text(encoding="utf-8")
    listed = {name: int(n) for name, n in re.findall(r"\| `(\w+)` \|.*\| (\d) \|", manual)}
    assert {name: mark.points for name, mark in score.marks.items()} == listed
    assert str(score).endswith("17 of 17")
    assert "Hint" not in str(score)


def test_the_notebook_earns_nothing_as_it_is_and_its_data_fits_the_solutions(monkeypatch):
    monkeypatch.setattr(lab, "show", lambda trace: None)
    notebook, solved = defined_by(exercise_code()), defined_by(SOLUTIONS)
    score = lab.score_homework(notebook)
    assert score.points == 0
    assert all(mark.remark.endswith("has wrong values.") for mark in score.marks.values())
    u_hat = solved["votes"](notebook["u"], notebook["W"])
    np.testing.assert_allclose(u_hat, notebook["u_hat"], atol=1e-4)
    np.testing.assert_allclose(solved["routing"](u_hat)["v"][-1], notebook["v"], atol=1e-4)


@pytest.mark.parametrize(
    ("right", "wrong", "name", "remark"),
    [
        ("np.radians(angle)", "angle", "pose_matrix", "a quarter turn"),
        ("[cos, -sin, x], [sin,", "[cos, sin, x], [-sin,", "pose_matrix", "a quarter turn"),
        ("-sin, x]", "-sin, size * x]", "pose_matrix", "all at once"),
        (
            "np.linalg.inv(part) @ whole",
            "whole @ np.linalg.inv(part)",
            "part_to_whole",
            "elsewhere",
        ),
        ("ik->ijd", "ik->jid", "votes", "shape (3, 5, 4), not (5, 3, 4)"),
        ("ijdk,", "ijkd,", "votes", "raised ValueError"),
        ("(s, axis=-1, keepdims=True)", "(s)", "squash", "several capsules"),
        ("s * length /", "s / length * length**2 /", "squash", "zeros, the result holds NaN"),
        ("raised.sum(axis=1", "raised.sum(axis=0", "routing", "c has wrong values"),
        ("b = b + (", "b = (", "routing", "three iterations, b has wrong values"),
        ("b - b.max(axis=1, keepdims=True)", "b", "routing", "very long votes, c holds NaN"),
        ("return steps", "return v", "routing", "not a dictionary of b, c, s, v"),
        ("0.5 * np", "np", "margin_loss", "another class"),
        ("np.maximum(0, 0.9 - length)", "(0.9 - length)", "margin_loss", "six classes"),
        ("return float(costs.sum())", "pass", "margin_loss", "is None"),
        ("def votes", "def vote", "votes", "no function"),
    ],
)
def test_a_usual_mistake_loses_points_and_is_located(right, wrong, name, remark):
    marks = lab.score_homework(defined_by(SOLUTIONS.replace(right, wrong))).marks
    missed = [each for each, mark in marks.items() if mark.points < mark.out_of]
    assert missed[0] == name
    assert remark in marks[name].remark


def test_a_squash_with_an_epsilon_that_works_in_place_earns_every_point():
    answers = defined_by(SOLUTIONS)

    def squash(s):
        squared = (s**2).sum(axis=-1, keepdims=True)
        s *= squared / (1 + squared) / np.sqrt(squared + 1e-7)
        return s

    assert lab.score_homework(answers | {"squash": squash}).points == 17


def test_each_strength_of_hint_is_given_only_when_it_is_asked_for():
    question, answer = tasks()["squash"][0].hints
    for hints, expected in enumerate([(False, False), (True, False), (False, True)]):
        report = str(lab.score_homework({"squash": lambda s: s}, hints))
        assert (question in report, answer in report) == expected
    assert all(case.hints[0].endswith("?") for cases in tasks().values() for case in cases)


@pytest.mark.parametrize("arguments", [(print,), ({}, 3)])
def test_a_wrong_call_is_explained(arguments):
    with pytest.raises(lab.InputError, match=r"globals\(\)|0, 1 or 2"):
        lab.score_homework(*arguments)
