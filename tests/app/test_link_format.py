import base64
import contextlib
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capsule_core import InputError
from dashboard import links
from dashboard.view import View

VIEW = View.model_validate(
    {
        "model": "mnist",
        "source": {"strokes": [[[280, 260], [720, 240], [440, 800]]]},
        "iteration": 1,
        "line": 5,
        "voter": 516,
        "output": 9,
        "offsets": [0, 0.125],
        "whatIf": {"types": [3]},
        "knobs": {"loss.alpha": 0.002},
    }
)
LINK = links.Link(weights="0123456789ab", view=VIEW)
TOKEN = links.encode(LINK)


def packed(content):
    return "1." + base64.urlsafe_b64encode(zlib.compress(content)).decode()


def test_a_link_restores_its_view():
    assert links.decode(TOKEN) == LINK


def test_a_stored_link_of_version_1_opens():
    stored = (
        "1.eNolTlsOgzAMu0u-I1TKY6w32BkqPspWRjUgiIahCXH3pdtPEseOnQN2H54DRzCgcl2UVX1prq4DhHfwO5gDJn"
        "r4UehpDpFlH2lb7z4xkVd6eTm11upGZQp1LbVFe9E_VP5RmTo2KqG2PREC-9VxoBlMjjCGWewqSSTZy5TXCLTxsj"
        "GYK8I-OL71KZA_yy-uSCbU99Gnx21yV1muqxbhNVMXk3akGDM3LoMDIwKlz_P8ArVnRuI"
    )
    assert links.decode(stored) == LINK


def test_the_defaults_that_version_1_omits_do_not_change():
    version_1 = {
        "model": None,
        "source": None,
        "pinned": None,
        "iterations": None,
        "iteration": None,
        "line": 6,
        "voter": None,
        "output": None,
        "arrangement": "strongest",
        "showChange": False,
        "routingTab": "pair",
        "whatIf": {"routingOff": False, "untrained": False, "voters": [], "types": [], "cells": []},
        "offsets": [],
        "named": [],
        "holdLength": False,
        "poseTab": "sweep",
        "sweepRange": 0.25,
        "bySpread": False,
        "blend": 0.5,
        "change": {"rotation": 0, "x": 0, "y": 0, "scale": 1, "thickness": 0},
        "axis": "rotation",
        "knobs": {},
    }
    assert View().model_dump(by_alias=True).items() >= version_1.items()


@pytest.mark.parametrize(
    "token",
    [
        "",
        "1.",
        "link",
        "1.胶囊",
        TOKEN[:-3],
        packed(b"[]"),
        packed(b'{"weights": "a", "view": {"iterations": 99}}'),
        packed(b'{"weights": "a", "view": {"offsets": [NaN]}}'),
        packed(b" " * 10**7),
    ],
    ids=range(9),
)
def test_a_damaged_link_says_so(token):
    with pytest.raises(InputError) as refusal:
        links.decode(token)
    assert refusal.value.code == "damaged_link"


def test_a_newer_link_says_so():
    with pytest.raises(InputError) as refusal:
        links.decode("2" + TOKEN[1:])
    assert refusal.value.code == "newer_link"


@pytest.mark.parametrize("tail", [".", ")", "。", "%20", "=", "%E3%80%82"])
def test_punctuation_that_a_chat_adds_to_a_link_is_ignored(tail):
    assert links.decode(TOKEN + tail) == LINK


@given(st.integers(0, len(TOKEN) - 1), st.characters())
def test_a_changed_character_never_gives_another_view(place, character):
    with contextlib.suppress(InputError):
        assert links.decode(TOKEN[:place] + character + TOKEN[place + 1 :]) == LINK
