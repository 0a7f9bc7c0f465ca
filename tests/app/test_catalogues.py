import re
from pathlib import Path

import pytest

from capsule_core.model.poses import tracing
from capsule_core.routing.rule import shipped_rules
from dashboard.hosts import sitemap
from dashboard.hosts.page_setup import WEB
from dashboard.text import LANGUAGES, catalogue, choose_language, say

ROOT = Path(__file__).parents[2]
ENGLISH = catalogue("en")
# A rule's English is in the rule's own file.
CHINESE = {key: text for key, text in catalogue("zh").items() if not key.startswith("rules.")}


def placeholders(text):
    return set(re.findall(r"\{(\w+)\}", text))


def test_both_languages_have_the_same_keys_in_the_same_order():
    assert list(CHINESE) == list(ENGLISH)


def test_both_languages_have_the_same_placeholders_and_symbols():
    def needs(texts):
        return {
            key: placeholders(text) | set(re.findall(r'data-term="\w+"', text))
            for key, text in texts.items()
        }

    assert needs(CHINESE) == needs(ENGLISH)


def test_every_line_of_the_shipped_rules_is_translated():
    lines = [line for rule in (*shipped_rules().values(), tracing.RULE) for line in rule.lines]
    words = {f"rules.{text}" for line in lines for text in (line.code, line.comment)}
    assert catalogue("zh").keys() - CHINESE.keys() == words


def test_no_sentence_is_left_in_english():
    sentences = [key for key, text in ENGLISH.items() if len(re.findall(r" [a-z]{3,} ", text)) > 1]
    assert len(sentences) > 100
    assert [key for key in sentences if not re.search("[一-鿿]", catalogue("zh")[key])] == []


@pytest.mark.parametrize(
    "term", ["胶囊", "神经元", "动态路由", "姿态矩阵", "不变性", "间隔损失", "重构"]
)
def test_the_chinese_uses_the_usual_terms(term):
    assert any(term in text for text in catalogue("zh").values())


def test_every_key_that_a_script_names_exists():
    scripts = "".join(path.read_text(encoding="utf-8") for path in WEB.rglob("*.js"))
    keys = set(re.findall(r'\b(?:t|rich)\(\s*"([\w.-]+)"', scripts))
    assert len(keys) > 100
    assert keys - set(ENGLISH) == set()


def test_every_symbol_has_a_glossary_entry():
    terms = set(re.findall(r'data-term="(\w+)"', "".join(ENGLISH.values())))
    assert {term for term in terms if f"glossary.terms.{term}.meaning" not in ENGLISH} == set()


def test_every_error_that_a_user_can_cause_on_a_page_is_translated():
    files = [
        "capsule_core/errors.py",
        "capsule_core/formats/npz.py",
        "capsule_core/routing/axis_order.py",
        "capsule_core/formats/stored_trace.py",
        "capsule_core/formats/trace_upload.py",
        "capsule_core/formats/checkpoint.py",
        "capsule_core/formats/foreign_models.py",
        "capsule_core/formats/survey.py",
        "capsule_core/ink/image_files.py",
    ]
    paths = [
        *map(ROOT.joinpath, files),
        *ROOT.glob("dashboard/hosts/streamlit/*.py"),
        *ROOT.glob("dashboard/calls/*.py"),
    ]
    source = "".join(path.read_text(encoding="utf-8") for path in paths)
    codes = set(re.findall(r'InputError\(\s*"(\w+)"', source))
    only_for_paths = {"no_file", "not_a_file", "unreadable_file"}
    assert {code for code in codes if f"errors.{code}" not in ENGLISH} == only_for_paths


def test_every_page_has_a_title_and_a_module():
    for name in sitemap.PAGES:
        assert f"shell.pages.{name}" in ENGLISH
        assert (
            WEB / "pages" / ("story" if name in sitemap.LESSONS else name) / "page.js"
        ).is_file()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_value_stays_text(language):
    assert "&lt;b&gt;{i}" in say(language, "figures.capsule", j="<b>{i}")


def test_the_first_known_language_wins():
    assert choose_language(None, "zh-CN") == choose_language("fr", "ZH") == "zh"
    assert choose_language("en", "zh-CN") == choose_language("fr", None) == "en"
