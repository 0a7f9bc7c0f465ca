"""The calls that give a trace, answered without a server."""

import io
import shutil
import tomllib
from dataclasses import replace

import numpy as np
import pytest
import torch

from capsule_core import load_model, render_strokes, route
from capsule_core.formats.trace_file import trace_bytes
from capsule_core.formats.trace_upload import read_upload
from capsule_core.model import what_if
from capsule_core.own_network.checking import check
from dashboard.charts.palette import PALETTES
from dashboard.hosts.page_setup import WEB
from tests.app.frames import answer, winner

SEVEN = {"strokes": [[[280, 260], [720, 240], [440, 800]]]}
ONE = {"strokes": [[[500, 200], [500, 800]]]}


@pytest.fixture(autouse=True)
def in_the_workplace(workplace, monkeypatch):
    monkeypatch.chdir(workplace)


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-4)


def test_a_trace_arrives_whole_with_its_rule_and_its_reconstruction(shipped):
    trace, reply = (
        shipped.trace(render_strokes(SEVEN["strokes"])[None], 5),
        answer("trace", source=SEVEN, iterations=5),
    )
    for name, key in {"u_hat": "uHat", "u": "u", "b": "b", "c": "c", "s": "s", "v": "v"}.items():
        close(reply[key], getattr(trace, name)[0])
    assert [line["number"] for line in reply["rule"]["lines"]] == [2, 3, 4, 5, 6, 7]
    assert (
        abs(reply["decoded"][0] - 255 * shipped.decode(trace.v[:, -1]).view(28, 28).numpy()).max()
        < 1
    )


def test_a_type_is_a_run_of_voters_and_a_cell_is_one_of_each_type():
    def silenced(**whom):
        return answer("trace", source=SEVEN, whatIf=whom)["changes"]["silenced"]

    assert silenced(types=[2, 999]) == [*range(72, 108)]
    assert silenced(cells=[7, 999], voters=[5000]) == [*range(7, 1152, 36)]


def test_untrained_weights_repeat_say_so_and_leave_the_random_state_alone():
    state, reply = (
        torch.get_rng_state(),
        answer("trace", model="runs/odd", source=SEVEN, whatIf={"untrained": True}),
    )
    assert torch.get_rng_state().equal(state)
    assert (reply["changes"]["untrained"], reply["model"]) == (True, "")
    W = what_if.untrained(load_model("runs/odd").config).W
    assert (
        answer("weights", model="runs/odd", untrained=True)["W"] == W.half().flatten(1).numpy()
    ).all()


def test_an_exported_trace_reopens_with_what_was_changed():
    saved = answer("trace", source=SEVEN, whatIf={"routingOff": True, "voters": [5]}, format="npz")
    trace = read_upload(saved["content"].tobytes()).trace
    assert (trace.rule.name, trace.iterations, trace.changes.silenced) == ("none", 3, (5,))
    assert not trace.u_hat[0, 5].any()


def test_a_wrong_part_is_the_voters_own_turned_or_another_digits():
    own, other = (answer("trace", model="parts", source=each) for each in (SEVEN, ONE))
    parts = [{"voter": 7}, {"voter": 12, "source": ONE}]
    changed = answer("trace", model="parts", source=SEVEN, wrongParts=parts)
    assert (
        changed["wrongParts"][0].reshape(12, 12)
        == np.rot90(own["image"].reshape(28, 28)[4:16, 8:20])
    ).all()
    close(changed["uHat"][12], other["uHat"][12])
    close(np.delete(changed["uHat"], [7, 12], axis=0), np.delete(own["uHat"], [7, 12], axis=0))
    assert (changed["image"] == own["image"]).all() and winner(changed) == 7


def test_a_file_shows_its_own_numbers_beside_the_papers_until_it_is_changed():
    routing, file = (
        route(torch.randn(1, 6, 3, 4, generator=torch.Generator().manual_seed(0))),
        io.BytesIO(),
    )
    np.savez(
        file, u_hat=routing.u_hat[0], b=routing.b[0], c=routing.c[0], s=routing.s[0], v=routing.s[0]
    )
    own = answer("route", file=file.getvalue())
    close(own["v"], routing.s[0])
    close(own["paper"]["v"], routing.v[0])
    assert own["findings"][0]["line"] == 6
    again = answer("route", file=file.getvalue(), iterations=2)
    assert (again["given"], again["isReplaced"], again["paper"]) == ([], True, None)
    assert again["findings"] == own["findings"]  # they are the file's, whatever is shown
    close(again["v"], routing.v[0, :2])


def test_a_file_is_judged_whole_whichever_example_is_shown():
    routing = route(torch.randn(3, 6, 3, 4, generator=torch.Generator().manual_seed(0)))
    routing.v[2, 1, 0] = torch.nan
    findings = answer("route", file=trace_bytes(routing))["findings"]
    assert [each["message"] for each in findings] == [each.message for each in check(routing)]
    assert (findings[0]["code"], findings[0]["details"]["example"]) == ("not_finite", 2)


def test_the_paper_routes_again_for_a_rule_whose_code_is_not_here():
    routing = route(torch.randn(1, 6, 3, 4, generator=torch.Generator().manual_seed(0)), 2, "em")
    file = trace_bytes(replace(routing, rule=replace(routing.rule, name="mine")))
    assert answer("route", file=file)["rule"]["name"] == "mine"
    for change in ({"afresh": True}, {"whatIf": {"voters": [0]}}):
        reply = answer("route", file=file, **change)
        assert (reply["rule"]["name"], reply["isReplaced"]) == ("dynamic", True)


def test_a_file_of_another_rule_is_not_shown_under_the_lines_of_procedure_1():
    routing = route(
        torch.randn(1, 12, 3, 4, generator=torch.Generator().manual_seed(0)), 1, "attention"
    )
    file = io.BytesIO()
    np.savez(file, **{name: getattr(routing, name)[0] for name in ("u_hat", *"bcsv")})
    reply = answer("route", file=file.getvalue())
    assert [each["code"] for each in reply["findings"]] == ["other_rule"]
    assert not reply["rule"]["addsAgreement"]


def test_a_trace_of_overlapping_digits_keeps_its_two_answers_in_a_file():
    saved = answer("trace", model="overlap", source=SEVEN, format="npz")["content"].tobytes()
    assert answer("route", file=saved)["answers"] == 2


def test_a_scribble_is_doubted_and_a_digit_is_not():
    hash_sign = [[[x, 0], [x, 900]] for x in (300, 600)] + [[[0, y], [900, y]] for y in (300, 600)]
    assert answer("trace", source={"strokes": hash_sign})["doubt"]
    assert answer("trace", source=SEVEN)["doubt"] is None


def test_a_damaged_survey_leaves_its_model_usable(workplace, tmp_path, monkeypatch):
    shutil.copytree(workplace / "runs/odd", tmp_path / "runs/bad-survey")
    (tmp_path / "runs/bad-survey/model.survey.npz").write_bytes(b"cut short")
    monkeypatch.chdir(tmp_path)
    about = answer("about", model="runs/bad-survey")
    assert (about["warning"]["code"], about["dimensions"]) == ("damaged_survey", 5)
    assert str(tmp_path) not in about["warning"]["message"]


def test_streamlits_theme_has_the_palettes_colours():
    themes = tomllib.loads((WEB.parent / ".streamlit/config.toml").read_text())["theme"]
    for name, palette in PALETTES.items():
        assert [*themes[name].values()] == [
            palette.accent,
            palette.page,
            palette.card,
            palette.text,
        ]
