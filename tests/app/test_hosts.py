import re
import subprocess
import sys

import pytest
import torch
from PIL import Image

import capsule_lab as lab
from dashboard.cli import main
from dashboard.hosts import showing
from dashboard.hosts.html_file import html_bytes
from dashboard.hosts.linking import modules
from dashboard.hosts.recording import recording
from dashboard.models.trace_numbers import strongest

SEVEN = lab.render_strokes([[(0, 0), (10, 0), (4, 14)]])[None]


@pytest.mark.parametrize("entry", ["hosts/file.js", "hosts/notebook.js"])
def test_each_module_follows_all_that_it_imports(entry):
    earlier = []
    for name, source in modules(entry).items():
        code = re.sub(r"/\*.*?\*/|//.*?\n", "", source, flags=re.DOTALL)
        assert not re.search(r'import\(|import\.meta|(from|import) "\.', code), name
        assert set(re.findall(r'"linked:(.+?)"', code)) <= set(earlier)
        earlier.append(name)
    assert earlier[-1] == entry


@pytest.mark.parametrize("iterations", [1, 3, 10])
def test_the_shipped_models_file_is_under_3_mb(shipped, iterations, tmp_path):
    trace = shipped.trace(SEVEN, iterations)
    lab.save_trace(trace, tmp_path / "t.npz")
    for each in (trace, lab.load_trace(tmp_path / "t.npz")):
        assert len(html_bytes(each)) <= 3_000_000


def test_w_goes_to_the_strongest_voters_and_to_all_of_a_small_network(shipped):
    trace = shipped.trace(SEVEN)
    kept = torch.tensor([row is not None for row in recording(trace, 2 * 10**6)["W"]])
    assert 100 < kept.sum() < 1152
    assert kept[strongest(trace)[: kept.sum()]].all()
    assert all(recording(lab.load_model("parts").trace(SEVEN), 2 * 10**6)["W"])


def test_too_large_a_batch_is_refused_with_a_number_that_fits(shipped, tmp_path):
    trace = shipped.trace(SEVEN.expand(31, -1, -1, -1))
    with pytest.raises(lab.InputError, match=r"trace\[:30\]"):
        lab.save_html(trace, tmp_path / "t.html")
    assert list(tmp_path.iterdir()) == []
    assert len(recording(trace[:30], 0)["examples"]) == 30


def test_the_trace_command_writes_a_page_for_a_name_that_ends_in_html(tmp_path):
    Image.fromarray((SEVEN[0, 0] * 255).byte().numpy()).save(tmp_path / "7.png")
    assert main(["trace", str(tmp_path / "7.png"), "--out", str(tmp_path / "t.HTML")]) == 0
    assert (tmp_path / "t.HTML").read_bytes().startswith(b"<!doctype html>")


def test_the_library_imports_neither_streamlit_nor_the_notebook_extra():
    code = "import sys, capsule_lab; assert not {'streamlit', 'anywidget'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_show_names_the_missing_extra(shipped, monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"capsule-lab\[notebook\]"):
        showing.show(shipped)


@pytest.mark.parametrize("call", [lab.show, html_bytes])
def test_what_is_no_trace_is_refused(call):
    with pytest.raises(lab.InputError, match="not str"):
        call("t.npz")
