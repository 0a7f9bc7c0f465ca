import base64
import json
import zlib
from pathlib import Path

import pytest

from tests.web.node import in_node

MODULES = "state/links.js state/view.js"
RELEASED = json.loads((Path(__file__).parents[1] / "released/v1/links.json").read_text("utf-8"))
CHOSEN = {
    "model": "runs/猫",
    "source": {"strokes": [[[280, 260], [720, 240], [440, 800]]]},
    "iteration": 1,
    "line": 5,
    "voter": 516,
    "wrongParts": [3, 12],
    "offsets": [0, 0.125],
    "knobs": {"loss.alpha": 0.002},
}


def opened(*tokens):
    """Each token's link, or the code with which it is refused."""
    body = "return Promise.all(tokens.map(each => decodeLink(each).catch(error => error.code)))"
    return in_node(MODULES, body, tokens=tokens)


def packed(content):
    return "1." + base64.urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.fixture(scope="module")
def token():
    body = "return encodeLink({weights: 'abc', view: {...defaults(), ...chosen, example: 3}})"
    return in_node(MODULES, body, chosen=CHOSEN)


def test_a_link_restores_its_view(token):
    (link,) = opened(token)
    assert link == {"weights": "abc", "view": in_node(MODULES, "return defaults()") | CHOSEN}


def test_a_link_holds_the_documented_json_and_no_defaults(token):
    version, content = token.split(".")
    text = zlib.decompress(base64.urlsafe_b64decode(content + "=="))
    assert (version, json.loads(text)) == ("3", {"weights": "abc", "view": CHOSEN})


def test_links_of_version_1_open_with_the_view_that_they_had():
    def without_empty(source):
        return source and {name: value for name, value in source.items() if value}

    links = opened(*(each["token"] for each in RELEASED.values()))
    for link, stored in zip(links, RELEASED.values(), strict=True):
        sources = {name: without_empty(stored["view"][name]) for name in ("source", "pinned")}
        assert link["view"].items() >= (stored["view"] | sources).items()


def test_the_defaults_that_version_2_omits_do_not_change():
    changed = {"line": None, "routingTab": "votes", "truth": [], "rival": None, "wrongParts": []}
    version_2 = RELEASED["opening"]["view"] | {"model": None} | changed
    assert in_node(MODULES, "return defaults()").items() >= version_2.items()


def test_a_damaged_link_says_so(token):
    views = [
        '{"iterations": 99}',
        '{"offsets": [NaN]}',
        '{"file": {"name": "x"}}',
        '{"unknown": 1}',
        '{"__proto__": {}}',
        '{"whatIf": {"voters": [-1]}}',
        '{"source": {"pixels": "AAAA"}}',
        '{"source": {"strokes": [[[1, 2, 3]]]}}',
        '{"knobs": {"a": "b"}}',
        "null",
    ]
    tokens = [
        *(
            "",
            "1.",
            "link",
            "1.胶囊",
            token[:-3],
            "0" + token[1:],
            packed(b"[]"),
            packed(b" " * 10**7),
        ),
        *(packed(f'{{"weights": "a", "view": {view}}}'.encode()) for view in views),
    ]
    assert opened(*tokens) == ["damaged_link"] * len(tokens)


def test_a_newer_link_says_so(token):
    assert opened("4" + token[1:]) == ["newer_link"]


def test_punctuation_that_a_chat_adds_to_a_link_is_ignored(token):
    whole, *others = opened(
        *(token + tail for tail in ("", ".", ")", "。", "%20", "=", "%E3%80%82"))
    )
    assert others == [whole] * 6


def test_a_changed_character_never_gives_another_view(token):
    changed = [token[:n] + letter + token[n + 1 :] for n in range(2, len(token)) for letter in "A_"]
    whole, *others = opened(token, *changed)
    assert all(link in (whole, "damaged_link") for link in others)
