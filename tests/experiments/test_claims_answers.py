import json
import re
import shutil

import plotly.graph_objects as go
import pytest
import torch

from capsule_core import InputError, Rule
from capsule_core.experiments import shipped
from capsule_core.experiments.contenders import KINDS, WITH_PARTS
from dashboard.calls.results import Results
from dashboard.calls.timing import TimingCall
from dashboard.calls.trace import TraceCall
from dashboard.calls.transform import TransformCall
from dashboard.charts.evidence import claims_evidence
from dashboard.models import library
from dashboard.models.library import offered, open_model
from dashboard.models.wire import pack
from dashboard.text import catalogue

SEVEN = {"strokes": [[(20, 20), (80, 20), (45, 90)]]}


def results(model=None, **request):
    return json.loads(pack(Results(**request).answer(open_model(model)))[0])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_chart_is_valid_and_has_its_words(language):
    claims = results(of="claims", language=language)["claims"]
    words = catalogue(language)
    for name, claim in claims.items():
        assert claim["figures"] and claim["verdicts"]
        verdicts, asked = claim["verdicts"]["capsnet"], claim["question"]
        assert f"claims.{name}.{asked}.{verdicts[asked]}" in words
        assert {f"claims.{name}.{question}.rule" for question in verdicts} <= {*words}
        for figure in claim["figures"]:
            go.Figure(figure)
            assert f"figures.{figure['layout']['meta']['name']}.hint" in words


def test_the_chart_of_routing_compares_the_same_rivals_as_its_table():
    claim = results(of="claims", language="en")["claims"]["routing"]
    for kind, dots in zip(("capsnet", "no_routing"), claim["figures"][1]["data"], strict=True):
        assert dots["y"] == pytest.approx([row["means"][kind] for row in claim["rows"][:2]])


def test_the_verdict_follows_the_result_file(tmp_path, monkeypatch):
    folder = shutil.copytree(shipped.results_folder(), tmp_path / "results")
    monkeypatch.setattr(shipped, "results_folder", lambda: folder)
    result = json.loads((folder / "scrambling.json").read_text())
    for auroc, verdict in ((1.0, "holds"), (0.5, "fails")):
        result["findings"]["auroc"]["capsnet"] = [[auroc] * 3] * 3
        (folder / "scrambling.json").write_text(json.dumps(result))
        claim = claims_evidence.__wrapped__("en", "light")["claims"]["scrambling"]
        assert claim["verdicts"]["capsnet"]["can"] == verdict
        assert claim["rows"][0]["means"]["capsnet"] == auroc
        assert claim["rows"][0]["differences"]["capsnet"].mean * (auroc - 0.75) > 0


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


def test_the_evidence_is_worked_out_once_for_a_language_and_a_theme():
    first, again, dark = (
        Results(of="claims", theme=theme).answer(open_model(None))
        for theme in ("light", "light", "dark")
    )
    assert first is again
    assert pack(first) != pack(dark)


@pytest.mark.parametrize("kind", WITH_PARTS)
def test_all_the_networks_read_a_drawn_seven_until_it_is_moved(kind):
    call = TransformCall(source=SEVEN, changes=[{}, {"rotation": 60}])
    v = call.answer(open_model(f"claims/{kind}"))["v"]
    before, after = (
        torch.frombuffer(bytearray(v.bytes), dtype=torch.float32).view(v.shape).norm(dim=-1)
    )
    assert before.argmax() == 7
    assert after[7] < before[7]


@pytest.mark.parametrize(("kind", "routings"), [("cnn", set()), ("capsnet", {10})])
def test_a_race_reads_the_digit_with_the_iterations_that_it_names(kind, routings, monkeypatch):
    counts, run = set(), Rule.run
    monkeypatch.setattr(Rule, "run", lambda *given: counts.add(given[2]) or run(*given))
    reply = TimingCall(source=SEVEN, iterations=10).answer(open_model(f"claims/{kind}"))
    assert (reply["answer"], counts) == (7, routings) and reply["milliseconds"] > 0


def test_the_cnn_that_trained_on_turned_digits_reads_a_seven_upside_down():
    call = TransformCall(source=SEVEN, changes=[{"rotation": 180}])
    v = call.answer(open_model("claims/turned_cnn"))["v"]
    vectors = torch.frombuffer(bytearray(v.bytes), dtype=torch.float32).view(v.shape)
    assert vectors.norm(dim=-1).argmax() == 7


def test_a_blank_drawing_gets_no_answer():
    with pytest.raises(InputError) as refusal:
        TransformCall(source={"strokes": []}).answer(open_model("claims/cnn"))
    assert refusal.value.code == "no_ink"


def test_the_claims_networks_are_not_offered_and_the_cnn_has_no_trace():
    assert not [name for name in offered() if name.startswith("claims/")]
    with pytest.raises(InputError, match="has no capsules"):
        TraceCall(source=SEVEN).answer(open_model("claims/cnn"))


def test_five_models_of_the_papers_size_and_the_claims_networks_stay_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(library, "_known", {})
    for n in range(5):
        (tmp_path / f"runs/{n}").mkdir(parents=True)
        (tmp_path / f"runs/{n}/model.safetensors").symlink_to(offered()["mnist"])
    names = [*(f"runs/{n}" for n in range(5)), *(f"claims/{kind}" for kind in KINDS), "overlap"]
    loaded = [open_model(name) for name in names]
    assert all(open_model(name) is model for name, model in zip(names, loaded, strict=True))
