import re

import pytest

from capsule_core.formats.checkpoint import load_model, weights_hash
from tests.docs.manual import PAGES, ROOT


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("model", "page"),
    [
        ("mnist", "pretrained/mnist.md"),
        ("mnist", "docs/pictures.md"),
        ("overlap", "pretrained/overlap.md"),
        ("parts", "pretrained/parts.md"),
        ("parts-attention", "pretrained/parts-rules.md"),
        ("parts-em", "pretrained/parts-rules.md"),
    ],
)
def test_a_page_of_results_describes_the_shipped_weights(model, page):
    assert weights_hash(load_model(model)) in (ROOT / page).read_text(encoding="utf-8")


def test_the_architecture_names_only_files_that_exist():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    named = [name for name in re.findall(r"`([\w/]+(?:/|\.py|\.js))`", text) if "NAME" not in name]
    folders = (
        "capsule_core",
        "capsule_lab",
        "dashboard",
        "assets",
        "pretrained",
        "scripts",
        "benchmarks",
        "tests",
    )
    paths = [path for name in folders for path in (ROOT / name, *(ROOT / name).rglob("*"))]
    assert len(named) > 20
    assert [name for name in named if not any(path.match(name) for path in paths)] == []
