import json

import capsule_lab as lab
from capsule_core.own_network.checking.finding import CAUSES
from tests.docs.manual import ROOT, blocks

PAGE = ROOT / "docs/own-network.md"
SOLUTION = {
    "np.exp(b)  #": "np.exp(b) / np.exp(b).sum(axis=1, keepdims=True)  #",
    ".mean(axis=0)": ".sum(axis=0)",
    "return s  #": "n = np.linalg.norm(s, axis=1, keepdims=True); return s * n / (1 + n**2)  #",
    "b + 0": "b + (u_hat * v).sum(axis=2)",
}


def test_the_manuals_network_gets_the_finding_that_it_prints(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(blocks(PAGE, "python")[0], {})
    assert capsys.readouterr().out.split() == blocks(PAGE, "text")[0].split()


def test_the_manual_lists_every_code():
    assert [code for code in CAUSES if f"`{code}`" not in PAGE.read_text(encoding="utf-8")] == []


def exercise_code():
    notebook = json.loads((ROOT / "examples/exercise.ipynb").read_text(encoding="utf-8"))
    return "\n".join("".join(x["source"]) for x in notebook["cells"] if x["cell_type"] == "code")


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
