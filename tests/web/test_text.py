import re

import pytest

from dashboard.text import catalogue
from tests.web.node import in_node

# Placeholders that hold a count, and the words after one that need no other form for 1.
COUNTS = r"n|r|count|voters|steps|iterations|outputs|inputs|dimensions|examples|layers|parts"
NO_PLURALS = {"is", "has", "was", "as", "less", "times", "across", "its", "this"}


def said(markup, **values):
    setup = {"catalogue": {"key": markup}, "symbols": {}}
    body = "return createText(setup).t('key', values)"
    return in_node("state/text.js", body, setup=setup, values=values)


@pytest.mark.parametrize(
    ("name", "article"), [("7", "a"), ("8", "an"), ("11", "an"), ("110", "a"), ("ankle boot", "an")]
)
def test_the_article_suits_the_value(name, article):
    assert said("It is a <b>{name}</b>.", name=name) == f"It is {article} {name}."


def test_a_count_of_one_takes_the_singular():
    assert [said("{r} {r|iteration|iterations}", r=r) for r in (1, 0)] == [
        "1 iteration",
        "0 iterations",
    ]


def test_a_value_stays_text():
    assert said("<b>{name}</b>", name="<i>{n}</i> & {n|a|b}") == "<i>{n}</i> & {n|a|b}"


def test_no_count_stands_before_a_bare_plural():
    pattern = re.compile(rf"\{{(?:{COUNTS})\}}(?:</b>)? (\w+s)\b")
    found = {
        key: word
        for key, markup in catalogue("en").items()
        for word in pattern.findall(markup)
        if word not in NO_PLURALS
    }
    assert found == {}
