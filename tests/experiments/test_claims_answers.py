import json
import math
import re
import shutil

import plotly.graph_objects as go
import pytest
import torch

from capsule_core import InputError
from capsule_core.experiments import shipped
from dashboard.answers.claims import Claims
from dashboard.answers.claims_live import Coupled, Overlapped, Scrambled, Transformed
from dashboard.live.wire import to_json
from dashboard.text import catalogue

SEVEN = {"strokes": [[(20, 20), (80, 20), (45, 90)]]}
ZERO = {
    "strokes": [
        [(35 * math.sin(k * math.pi / 8), 50 * math.cos(k * math.pi / 8)) for k in range(17)]
    ]
}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_chart_is_valid_and_has_its_words(language):
    claims = json.loads(to_json(Claims(language=language).answer()))["claims"]
    words = catalogue(language)
    assert [name for name, claim in claims.items() if not claim["figures"]] == ["crowding"]
    for name, claim in claims.items():
        assert f"claims.{name}.verdicts.{claim['verdict']}" in words
        for figure in claim["figures"]:
            go.Figure(figure)
            assert f"figures.{figure['layout']['meta']['name']}.hint" in words


def test_the_verdict_follows_the_result_file(tmp_path, monkeypatch):
    folder = shutil.copytree(shipped.results_folder(), tmp_path / "results")
    monkeypatch.setattr(shipped, "results_folder", lambda: folder)
    result = json.loads((folder / "scrambling.json").read_text())
    for auroc, verdict in ((1.0, "holds"), (0.5, "fails")):
        result["findings"]["auroc"]["capsnet"] = [[auroc] * 3] * 3
        (folder / "scrambling.json").write_text(json.dumps(result))
        claim = Claims().answer()["claims"]["scrambling"]
        assert (claim["verdict"], claim["rows"][0]["means"][0]) == (verdict, auroc)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_percentage_or_decimal_is_typed_into_the_text(language):
    texts = [text for key, text in catalogue(language).items() if key.startswith("claims.")]
    assert texts
    assert [text for text in texts if re.search(r"\d%|\d\.\d", text)] == []


def test_every_published_figure_has_a_source_and_words_for_all_its_numbers():
    published = shipped.published()
    for figure in published.figures:
        slots = re.findall(r"\{(\w+)\}", catalogue("en")[f"claims.published.{figure.name}"])
        assert set(slots) == {*figure.percent, *figure.counts}
        assert figure.source in published.sources


def test_all_three_networks_read_a_drawn_seven_until_it_is_moved():
    reply = Transformed(source=SEVEN, rotation=60).answer()
    for before, after in reply["lengths"].values():
        assert before.argmax() == 7
        assert after[7] < before[7]


def test_ink_that_leaves_the_canvas_is_reported():
    assert not Transformed(source=SEVEN, shift=6).answer()["cutOff"]
    assert Transformed(source=SEVEN, shift=15).answer()["cutOff"]


def test_a_shuffle_is_the_same_for_everyone_who_opens_its_link():
    first, again, other = (Scrambled(source=SEVEN, cuts=3, shuffle=n).answer() for n in (1, 1, 2))
    assert first["scrambled"] == again["scrambled"] != other["scrambled"]


@pytest.mark.parametrize(
    ("first", "second", "answer"), [(SEVEN, ZERO, [7, 0]), (ZERO, SEVEN, [0, 7])]
)
def test_each_of_two_drawn_digits_keeps_its_own_colour(first, second, answer):
    reply = Overlapped(source=first, second=second, x=6, y=3).answer()
    assert reply["answer"].tolist() == answer
    assert reply["lengths"][answer].sum() > 1


def test_couplings_move_only_where_there_is_routing():
    reply = Coupled(source=SEVEN).answer()
    assert torch.allclose(reply["no_routing"]["c"], torch.tensor(0.1))
    assert reply["capsnet"]["largest"] > 0.15


def test_a_blank_drawing_gets_no_answer():
    with pytest.raises(InputError) as refusal:
        Transformed(source={"strokes": []}).answer()
    assert refusal.value.code == "no_ink"
