from pathlib import Path

import numpy as np
import pytest

import capsule_lab as lab
from capsule_core.formats.trace_upload import read_upload
from capsule_core.routing.trace import Changes

RELEASED = Path(__file__).parent
FILES = {
    "v1/trace.npz": "dynamic",
    "v1/routing-off.npz": "none",
    **{f"v2/{rule}.npz": rule for rule in ("dynamic", "none", "attention", "em")},
    "v2/own-arrays.npz": "dynamic",
}


@pytest.mark.parametrize("name", [*FILES, "v2/changed.npz"])
def test_a_released_trace_is_saved_again_with_every_array_unchanged(name, tmp_path):
    lab.save_trace(lab.load_trace(RELEASED / name), tmp_path / "copy.npz")
    before, after = np.load(RELEASED / name), np.load(tmp_path / "copy.npz")
    for key in before:
        np.testing.assert_array_equal(after[key], before[key], strict=True)


@pytest.mark.parametrize(("name", "rule"), FILES.items())
def test_a_released_trace_opens_on_a_page_with_its_own_rule_and_numbers(name, rule):
    trace = read_upload((RELEASED / name).read_bytes()).trace
    assert trace.rule.name == rule
    np.testing.assert_array_equal(trace.c[0], np.load(RELEASED / name)["c"])
    assert lab.check(trace) == []


def test_a_released_batch_opens_with_its_names_and_what_was_changed():
    trace = lab.load_trace(RELEASED / "v2/changed.npz")
    assert (len(trace), trace.class_names[7]) == (2, "七")
    assert trace.changes == Changes(untrained=True, silenced=(6,), misled=(3, 8))
    assert trace.wrong_parts.shape == (2, 2, 12, 12)
