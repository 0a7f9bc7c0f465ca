"""Every kind of request, answered without a server."""

import base64
import csv
import io
import json
import tomllib

import numpy as np
import pytest
from PIL import Image
from plotly.graph_objects import Figure

import dashboard.answers  # noqa: F401  (registers every kind of request)
from capsule_core import render_strokes
from capsule_core.trace_file import read_votes
from dashboard.live.request import KINDS
from dashboard.live.wire import to_json
from dashboard.palette import PALETTES
from dashboard.routes import WEB
from dashboard.text import catalogue
from tests.conftest import ODD_NAMES

SEVEN = {"strokes": [[[280, 260], [720, 240], [440, 800]]]}
SCENE = {"source": SEVEN, "iterations": 3, "iteration": 2}


@pytest.fixture(autouse=True)
def in_the_workplace(workplace, monkeypatch):
    monkeypatch.chdir(workplace)


def answer(kind, **fields):
    return json.loads(to_json(KINDS[kind].model_validate(fields).answer()))


def file_of(kind, **fields):
    return base64.b64decode(answer(kind, **fields)["content"])


def table(file, **fields):
    return list(
        csv.DictReader(
            io.StringIO(file_of("export", file=file, **SCENE, **fields).decode("utf-8-sig"))
        )
    )


def figures_in(reply):
    if isinstance(reply, dict) and "layout" in reply:
        yield reply
    elif isinstance(reply, dict | list):
        for part in reply.values() if isinstance(reply, dict) else reply:
            yield from figures_in(part)


@pytest.mark.parametrize(
    ("model", "classes", "language"), [("mnist", 10, "en"), ("runs/odd", 3, "zh")]
)
def test_every_figure_is_valid_titled_and_free_of_users_markup(model, classes, language):
    margins = {"mPlus": 0.9, "mMinus": 0.1, "lam": 0.5, "alpha": 0}
    requests = [
        *(("debug", {**SCENE, "arrangement": each}) for each in ("strongest", "type", "position")),
        ("debug", {**SCENE, "iteration": 0, "line": 2, "showChange": True}),
        *((kind, SCENE) for kind in ("pair", "votes", "support", "convergence")),
        ("whatIf", {**SCENE, "pinned": SEVEN, "whatIf": {"untrained": True, "types": [1, 999]}}),
        ("equivarianceCurve", {"source": SEVEN, "output": 1, "axis": "scale"}),
        *(
            ("layers", {"source": SEVEN, "layer": each})
            for each in ("input", "conv", "primary", "votes", "digits", "decoder")
        ),
        (
            "loss",
            {"source": SEVEN, "lengths": [None] * classes, "present": [True] * classes, **margins},
        ),
        ("card", {}),
    ]
    figures = list(
        figures_in(
            [answer(kind, model=model, language=language, **fields) for kind, fields in requests]
        )
    )
    assert len(figures) >= 25
    for figure in figures:
        Figure(figure)  # raises on anything that Plotly does not know
        name = figure["layout"].pop("meta")["name"]  # the page sets these as text
        assert f"figures.{name}.title" in catalogue(language)
        if not figure["data"][0].pop("meta", None):  # the canvas heatmaps share one hint
            assert f"figures.{name}.hint" in catalogue(language)
        assert "<img" not in json.dumps(figure)


@pytest.mark.parametrize("show_change", [False, True])
def test_the_heatmaps_scales_stay_fixed_while_stepping(show_change):
    steps = [(0, 2), (0, 4), (1, 7), (2, 6)]
    replies = [
        answer("debug", **SCENE | {"iteration": k, "line": line, "showChange": show_change})
        for k, line in steps
    ]
    for name in "bc":
        maps = [reply[name]["data"][0] for reply in replies]
        assert len({(each["zmin"], each["zmax"]) for each in maps}) == 1
        assert maps[0]["z"] != maps[-1]["z"]


def test_every_heatmap_cell_holds_the_value_of_the_pair_that_it_selects(shipped):
    c = shipped.trace(render_strokes(SEVEN["strokes"])[None]).c[0].numpy()
    for change, expected in ((False, c[2]), (True, c[2] - c[1])):
        heatmap = answer("debug", **SCENE, arrangement="position", showChange=change)["c"]["data"][
            0
        ]
        voters = heatmap["meta"]["voters"]
        assert sorted(voters) == [*range(1152)] != voters
        np.testing.assert_allclose(heatmap["z"], expected[voters].T, atol=1e-5)


def test_the_support_on_the_drawing_sums_to_the_length_of_s():
    reply = answer("support", **SCENE)
    discs = reply["map"]["data"][1]["text"]
    assert len(discs) == 36
    assert sum(map(float, discs)) == pytest.approx(reply["norm"], abs=0.002)


def test_silencing_every_place_leaves_finite_numbers_everywhere():
    for kind in ("debug", "pair", "votes", "support", "convergence", "whatIf"):
        request = KINDS[kind].model_validate({**SCENE, "whatIf": {"cells": [*range(36)]}})
        reply = to_json(request.answer()).replace("[null,", "[")  # a click that picks no voter
        assert "null" not in reply


def test_an_exported_trace_reopens_with_what_was_changed():
    change = {"routingOff": True, "voters": [5]}
    votes = read_votes(file_of("export", file="trace", **SCENE, whatIf=change))
    assert (votes.routed, votes.iterations, bool(votes.u_hat[5].any())) == (False, 3, False)


def test_tables_hold_the_traces_numbers(shipped):
    trace = shipped.trace(render_strokes(SEVEN["strokes"])[None])
    row = table("couplings")[516 * 10 + 7]
    assert [row[name] for name in ("iteration", "i", "type", "row", "column", "j")] == [
        "3",
        "516",
        "14",
        "2",
        "0",
        "7",
    ]
    assert float(row["c"]) == pytest.approx(float(trace.c[0, 2, 516, 7]), abs=1e-5)
    assert float(table("outputs")[17]["v_length"]) == pytest.approx(
        float(trace.lengths[0, 1, 7]), abs=1e-5
    )
    assert float(table("votes")[516]["u_hat3"]) == pytest.approx(
        float(trace.u_hat[0, 516, 7, 3]), abs=1e-5
    )


def test_a_class_name_is_no_formula_in_a_spreadsheet():
    names = [row["class"] for row in table("outputs", model="runs/odd")[:3]]
    assert names == [ODD_NAMES[0], "'=1+1", ODD_NAMES[2]]


def test_the_sweep_exports_as_a_sheet_and_as_a_loop():
    capsule = {"vector": answer("see", source=SEVEN)["v"][7], "output": 7}
    cell = np.frombuffer(base64.b64decode(answer("sweep", **capsule)["images"][2][4]), np.uint8)
    sheet = np.asarray(Image.open(io.BytesIO(file_of("sweep", **capsule, file="png"))))
    assert (sheet[2 * 84 : 3 * 84 : 3, 90 + 4 * 84 : 90 + 5 * 84 : 3].ravel() == cell).all()
    assert Image.open(io.BytesIO(file_of("sweep", **capsule, file="gif"))).n_frames == 20


def test_a_sweep_by_spread_gives_each_dimension_its_own_range():
    capsule = {"vector": answer("see", source=SEVEN)["v"][7], "output": 7}
    ends = [row[-1] for row in answer("sweep", **capsule, bySpread=True)["offsets"]]
    assert ends == pytest.approx(
        3 * np.array(answer("meanings", **capsule)["real"]["spread"]), abs=1e-5
    )


def test_a_link_made_with_other_weights_says_so():
    token = answer("makeLink", model="runs/odd", view={"model": "gone", "voter": 3})["token"]
    opened = answer("openLink", token=token)
    assert (opened["otherWeights"], opened["view"]["model"], opened["view"]["voter"]) == (
        True,
        "mnist",
        3,
    )
    assert not answer("openLink", token=answer("makeLink", view={})["token"])["otherWeights"]


def test_streamlits_theme_has_the_palettes_colours():
    themes = tomllib.loads((WEB.parent / ".streamlit/config.toml").read_text())["theme"]
    for name, palette in PALETTES.items():
        assert list(themes[name].values()) == [
            palette.accent,
            palette.page,
            palette.card,
            palette.text,
        ]
