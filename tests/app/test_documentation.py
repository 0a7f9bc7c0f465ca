import re
import shlex
from pathlib import Path

import pytest
import torch

from capsule_core.checkpoint import weights_hash
from capsule_core.trace_file import read_votes
from dashboard.cli import build_parser

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("pretrained/*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_example_runs():
    (example,), names = blocks(ROOT / "README.md", "python"), {}
    exec(example, names)
    assert names["reconstruction"].shape == (1, 1, 28, 28)


def test_the_three_lines_save_votes_that_open(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (lines,), votes = blocks(ROOT / "docs/formats.md", "python"), torch.rand(2, 5, 3, 4)
    exec(lines, {"votes": votes})
    assert read_votes(Path("votes.npz").read_bytes()).u_hat.equal(votes[0])


def test_the_command_line_accepts_every_documented_command():
    scripts = "".join(block for page in PAGES for block in blocks(page, "sh")).replace("\\\n", " ")
    commands = re.findall(r"^capsule-lab ([^&\n]*)", scripts, re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        words = shlex.split(command, comments=True)
        assert build_parser().parse_args(words).command == words[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_model_card_describes_the_shipped_weights(shipped):
    assert weights_hash(shipped) in (ROOT / "pretrained/mnist.md").read_text(encoding="utf-8")
