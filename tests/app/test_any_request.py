"""Whatever a message holds, it gets an answer or a refusal, and never another exception."""

import base64

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

import dashboard.answers  # noqa: F401  (registers every kind of request)
from capsule_core import InputError
from dashboard.live.request import KINDS
from dashboard.live.wire import to_json

numbers = st.sampled_from([0, 1, -1, 0.5, 1e-30, 1e6, -1e6])
indices = st.sampled_from([0, 1, 2, 3, 31, 32, 10**6])
fractions = st.sampled_from([0, 0.5, 1])
squares = st.integers(0, 5).flatmap(lambda side: st.binary(min_size=side**2, max_size=side**2))
sources = st.one_of(
    st.fixed_dictionaries(
        {"strokes": st.lists(st.lists(st.tuples(numbers, numbers), max_size=3), max_size=3)}
    ),
    squares.map(lambda pixels: {"pixels": base64.b64encode(pixels).decode()}),
)
vectors = st.lists(st.sampled_from([0, 1e-30, 0.3, -10]), min_size=5, max_size=5)
some = st.lists(indices, max_size=4)
FIELDS = {
    "source": sources,
    "pinned": sources,
    "iterations": st.sampled_from([1, 2, 10]),
    "iteration": st.sampled_from([0, 1, 99]),
    "line": st.sampled_from([2, 4, 7]),
    "voter": indices,
    "output": indices,
    "vector": vectors,
    "offsets": st.one_of(vectors, st.just([1])),
    "holdLength": st.booleans(),
    "showChange": st.booleans(),
    "bySpread": st.booleans(),
    "blend": fractions,
    "arrangement": st.sampled_from(["strongest", "type", "position"]),
    "whatIf": st.fixed_dictionaries(
        {"routingOff": st.booleans(), "voters": some, "types": some, "cells": some}
    ),
    "axis": st.sampled_from(["rotation", "thickness"]),
    "change": st.fixed_dictionaries(
        {"x": st.sampled_from([-8, 8]), "thickness": st.sampled_from([-2, 0])}
    ),
    "layer": st.sampled_from(["conv", "primary", "votes"]),
    "file": st.sampled_from(["trace", "couplings", "gif"]),
    "lengths": st.lists(fractions, min_size=3, max_size=3),
    "present": st.lists(st.booleans(), min_size=3, max_size=3),
    **dict.fromkeys(("mPlus", "mMinus", "lam", "alpha"), fractions),
    "token": st.text(max_size=20),
}
ABOUT_A_MODEL = [
    "see",
    "decode",
    "meanings",
    "sweep",
    "morph",
    "equivariance",
    "equivarianceCurve",
    "debug",
    "pair",
    "votes",
    "support",
    "convergence",
    "whatIf",
    "export",
    "layers",
    "loss",
    "openLink",
]


def test_odd_values_never_crash_a_request(workplace, monkeypatch):
    monkeypatch.chdir(workplace)
    answered = set()

    @settings(max_examples=40)
    @given(st.fixed_dictionaries(FIELDS))
    def ask_everything(values):
        for kind in ABOUT_A_MODEL:
            known = {field.alias for field in KINDS[kind].model_fields.values()}
            fields = {name: value for name, value in values.items() if name in known}
            try:
                to_json(KINDS[kind].model_validate({**fields, "model": "runs/odd"}).answer())
            except (InputError, ValidationError):
                continue
            answered.add(kind)

    ask_everything()
    assert answered == set(ABOUT_A_MODEL) - {"openLink"}
