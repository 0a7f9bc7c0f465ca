import numpy as np
import pytest
import torch

from dashboard.calls.inputs import Source
from dashboard.models.wire import as_source
from scripts.chromium import SEVEN
from tests.web.node import in_node


def difference(sources, size=28, margin=0):
    body = "return sources.map((source) => inputImage(source, size, margin).data);"
    found = in_node("backends/site/ink.js", body, sources=sources, size=size, margin=margin)
    expected = [Source.model_validate(each).image(size, margin).flatten() for each in sources]
    return float((torch.tensor(found) - torch.stack(expected)).abs().max())


def test_strokes_become_the_same_image_as_in_python():
    random = np.random.default_rng(0)
    drawings = [
        [SEVEN],
        [[(5, 5)]],
        [[(0, 0), (0, 9)]],
        [[(0, 3), (9, 3)], []],
        [[(0, 0)], [(4, 2)]],
    ]
    for count in range(200):
        # Whole numbers, as the canvas gives, meet every tie in the rounding.
        steps = random.integers(-(reach := 3 + count), reach, (1 + count % 3, 2 + count % 17, 2))
        drawings.append(steps.cumsum(axis=1).tolist())
    assert difference([{"strokes": strokes} for strokes in drawings]) < 1e-5


@pytest.mark.parametrize(("size", "margin"), [(28, 0), (36, 4), (20, 0), (50, 3)])
def test_a_digit_is_fitted_to_a_network_as_in_python(size, margin):
    torch.manual_seed(0)
    sources = [{"pixels": as_source(torch.rand(side, side))} for side in (7, 28, 36, 61)]
    assert difference([*sources, {"strokes": [SEVEN]}], size, margin) < 1e-5
