import json
import re

import pytest

import capsule_lab as lab
from capsule_core.own_network.checking.finding import CAUSES
from capsule_core.own_network.diagnosing.remarks import REMARKS
from dashboard.hosts.html_file import html_bytes
from tests.docs.manual import ROOT, blocks

PAGE = ROOT / "docs/own-network.md"
SOLUTION = {
    "np.exp(b)  #": "np.exp(b) / np.exp(b).sum(axis=1, keepdims=True)  #",
    ".mean(axis=0)": ".sum(axis=0)",
    "return s  #": "n = np.linalg.norm(s, axis=1, keepdims=True); return s * n / (1 + n**2)  #",
    "b + 0": "b + (u_hat * v).sum(axis=2)",
}


def test_the_manuals_network_gets_the_finding_that_it_prints(capsys):
    exec(blocks(PAGE, "python")[0], {})
    words = [r"\S+" if x == "…" else re.escape(x) for x in blocks(PAGE, "text")[0].split()]
    assert re.search(r"\s+".join(words), capsys.readouterr().out)


def test_the_manual_lists_every_code():
    codes = {*CAUSES, "other_rule", *(name.partition(".")[0] for name in REMARKS)}
    assert [code for code in codes if f"`{code}`" not in PAGE.read_text(encoding="utf-8")] == []


def code_of(name):
    notebook = json.loads((ROOT / "examples" / name).read_text(encoding="utf-8"))
    return "\n".join("".join(x["source"]) for x in notebook["cells"] if x["cell_type"] == "code")


def test_the_notebook_of_three_layers_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lab, "show", lambda history: lab.save_html(history, "history.html"))
    brief = code_of("diagnose.ipynb").replace("STEPS = 2000", "STEPS = 10")
    exec(brief.replace('digits("held_out")', 'digits("held_out")[:4]'), names := {})
    assert (len(names["history"]), len(names["report"].layers)) == (11, 3)
    codes = [each.code for each in lab.diagnose(names["Deep"](0.1), names["batches"]).findings]
    assert codes.count("vanishing") == 3


def exercise_code():
    return code_of("exercise.ipynb")


def test_the_exercise_gives_a_hint_for_each_line_until_it_is_solved(monkeypatch):
    code = exercise_code()
    shown, lines = [], []
    monkeypatch.setattr(lab, "show", shown.append)
    exec(code, {})
    assert lab.check(shown[-1])[2].code == "squash_missing"
    for wrong, right in SOLUTION.items():
        exec(code, {})
        lines.append(lab.check(shown[-1])[0].line)
        code = code.replace(wrong, right)
    exec(code, {})
    assert (lines, lab.check(shown[-1])) == ([4, 5, 6, 7], [])
    assert shown[-1].lengths[0, -1].argmax() == 7


def test_the_starter_is_not_told_of_a_softmax_that_it_lacks(monkeypatch):
    monkeypatch.setattr(lab, "show", (shown := []).append)
    exec(exercise_code(), {})
    assert lab.check(shown[-1])[0].code == "couplings_do_not_sum"
    assert html_bytes(shown[-1])  # its votes are float32, and the rest is float64


def test_a_sum_over_the_wrong_axis_is_not_blamed_on_a_right_softmax(monkeypatch):
    monkeypatch.setattr(lab, "show", lambda _: None)
    code = exercise_code()
    for wrong, right in SOLUTION.items():
        code = code.replace(wrong, right.replace(".sum(axis=0)", ".sum(axis=1)"))
    with pytest.raises(lab.InputError, match="wrong axis on line 5"):
        exec(code.replace("b + (u_hat * v).sum(axis=2)", "b + 0"), {})
