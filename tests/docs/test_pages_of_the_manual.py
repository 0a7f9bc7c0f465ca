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
        ("poses", "pretrained/poses.md"),
    ],
)
def test_a_page_of_results_describes_the_shipped_weights(model, page):
    assert weights_hash(load_model(model)) in (ROOT / page).read_text(encoding="utf-8")


def missing_paths(text):
    """A path is whole, from the repository's root or from that of one of its two packages."""
    named = re.findall(r"`([\w./*-]+(?:/|\.py|\.js|\.css|\.toml))`", text)
    roots = (ROOT, ROOT / "capsule_core", ROOT / "dashboard")
    return [
        name
        for name in named
        if "NAME" not in name and not any(any(root.glob(name)) for root in roots)
    ]


def test_the_architecture_names_only_files_that_exist():
    assert missing_paths((ROOT / "docs/architecture.md").read_text(encoding="utf-8")) == []


def test_a_path_is_not_found_by_its_ending_alone():
    text = "`model/network.py`, `text/*/shell.toml`, `network.py`, `rules/` and `live/channel.py`"
    assert missing_paths(text) == ["network.py", "rules/", "live/channel.py"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_into_the_source_lead_to_files(page):
    folders = ("capsule_core/", "capsule_lab/", "dashboard/", "benchmarks/", "scripts/", "tests/")
    missing = missing_paths(page.read_text(encoding="utf-8"))
    assert [name for name in missing if name.startswith(folders)] == []
