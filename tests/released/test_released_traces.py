from pathlib import Path

import numpy as np
import pytest

import capsule_lab as lab
from capsule_core.formats.trace_upload import read_upload

RELEASED = Path(__file__).parent / "v1"
FILES = {"trace.npz": "dynamic", "routing-off.npz": "none"}


@pytest.mark.parametrize("name", FILES)
def test_a_released_trace_is_saved_again_with_every_array_unchanged(name, tmp_path):
    lab.save_trace(lab.load_trace(RELEASED / name), tmp_path / name)
    before, after = np.load(RELEASED / name), np.load(tmp_path / name)
    for key in before:
        np.testing.assert_array_equal(after[key], before[key], strict=True)


@pytest.mark.parametrize(("name", "rule"), FILES.items())
def test_a_released_trace_opens_on_a_page_with_its_own_rule_and_numbers(name, rule):
    trace = read_upload((RELEASED / name).read_bytes()).trace
    assert trace.rule.name == rule
    np.testing.assert_array_equal(trace.c[0], np.load(RELEASED / name)["c"])
    assert lab.check(trace) == []
