"""Whatever a message holds, it gets an answer or a refusal, and never another exception."""

import base64

from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from capsule_core import InputError
from dashboard.calls import CALLS
from tests.app.frames import answer

ON_A_MODEL = {name: call for name, call in CALLS.items() if name not in ("train", "checkpoint")}

numbers = st.sampled_from([0, 1, -1, 0.5, 1e-30, 1e6, -1e6])
indices = st.sampled_from([0, 1, 2, 3, 31, 32, 10**6])
squares = st.integers(0, 5).flatmap(lambda side: st.binary(min_size=side**2, max_size=side**2))
sources = st.one_of(
    st.fixed_dictionaries(
        {"strokes": st.lists(st.lists(st.tuples(numbers, numbers), max_size=3), max_size=3)}
    ),
    squares.map(lambda pixels: {"pixels": base64.b64encode(pixels).decode()}),
)
greys = st.builds(
    lambda width, pixels: {"width": width, "pixels": base64.b64encode(pixels).decode()},
    st.sampled_from([1, 2]),
    squares,
)
vectors = st.lists(st.sampled_from([0, 1e-30, 0.3, -10]), min_size=5, max_size=5)
some = st.lists(indices, max_size=4)
changes = st.fixed_dictionaries(
    {"x": st.sampled_from([-20, 0, 8]), "thickness": st.sampled_from([-2, 0])}
)
FIELDS = {
    "source": sources,
    "iterations": st.sampled_from([None, 1, 2, 10]),
    "excerpt": st.booleans(),
    "untrained": st.booleans(),
    "whatIf": st.fixed_dictionaries(
        {
            "routingOff": st.booleans(),
            "untrained": st.booleans(),
            "voters": some,
            "types": some,
            "cells": some,
        }
    ),
    "change": changes,
    "changes": st.lists(changes, max_size=2),
    "wrongParts": st.lists(
        st.fixed_dictionaries({"voter": indices, "source": st.none() | sources}), max_size=2
    ),
    "format": st.sampled_from(["numbers", "npz"]),
    "vectors": st.lists(vectors, min_size=1, max_size=2),
    "outputs": st.lists(indices, min_size=1, max_size=2),
    "votes": st.lists(st.lists(vectors, max_size=2), max_size=2),
    "image": greys,
    "symbols": st.lists(
        st.fixed_dictionaries(
            {"name": st.sampled_from(["", "7", "star"]), "examples": st.lists(greys, max_size=1)}
        ),
        max_size=1,
    ),
    "probe": st.tuples(numbers, numbers, numbers, numbers),
    "of": st.sampled_from(["card", "poses"]),
}


def test_odd_values_never_crash_a_request(workplace, monkeypatch):
    monkeypatch.chdir(workplace)
    answered = set()

    @settings(max_examples=80)
    @given(st.fixed_dictionaries(FIELDS))
    def ask_everything(values):
        for name, call in ON_A_MODEL.items():
            known = {field.alias for field in call.model_fields.values()}
            try:
                answer(name, model="runs/odd", **{k: v for k, v in values.items() if k in known})
            except (InputError, ValidationError):
                continue
            answered.add(name)

    ask_everything()
    assert answered == set(ON_A_MODEL)
