"""One test for each mistake that public implementations of the paper have made."""

import numpy as np
import pytest
import torch
from PIL import Image
from torch.testing import assert_close

from capsule_core import (
    InputError,
    Trace,
    load_model,
    margin_loss,
    read_picture,
    render_strokes,
    squash,
)
from tests.core.small_networks import images, network


def test_the_softmax_runs_over_the_outputs():
    c = network().trace(images(2)).c
    assert_close(c[:, 0], torch.full_like(c[:, 0], 0.1))
    assert_close(c.sum(dim=-1), torch.ones(c.shape[:-1]))
    assert c[:, -1].max() > 0.15


def test_lengths_are_raw_and_need_not_sum_to_one():
    model = network()
    trace = model.trace(images(1))
    squared = trace.s.square().sum(dim=-1)
    assert_close(trace.lengths, squared / (1 + squared))
    assert_close(model(images(1)).norm(dim=-1), trace.lengths[:, -1])
    assert trace.lengths[0, -1].sum() > 2


@pytest.mark.parametrize("count", [1, 4], ids=["im2col", "Toom-Cook"])
def test_a_primary_capsule_sees_only_its_own_window(count):
    model, x = network().double(), images(count).double()
    kind, row, column = 1, 2, 5
    capsule = kind * 36 + row * 6 + column
    window = torch.zeros(28, 28, dtype=torch.bool)
    window[2 * row : 2 * row + 17, 2 * column : 2 * column + 17] = True

    def pose(image):
        return model.trace(image).u[:, capsule]

    assert_close(pose(x.where(window, 1 - x)), pose(x), atol=1e-9, rtol=0)
    for corner in ((2 * row, 2 * column), (2 * row + 16, 2 * column + 16)):
        touched = x.clone()
        touched[:, 0, *corner] += 5
        assert (pose(touched) - pose(x)).abs().max() > 1e-4


def test_squash_acts_on_each_vector():
    s = torch.tensor([[3.0, 4.0], [0.0, 1.0]])
    assert_close(squash(s), torch.tensor([[0.6 * 25 / 26, 0.8 * 25 / 26], [0.0, 0.5]]))


def test_a_trace_is_the_same_alone_in_a_batch_and_a_second_time():
    model, x = network().double(), images(5).double()
    alone, together, again = model.trace(x[2:3]), model.trace(x), model.trace(x[2:3])
    for name in Trace.__match_args__:
        value = getattr(alone, name)
        assert_close(getattr(together, name)[2:3], value)
        assert getattr(again, name).equal(value)
    assert not alone.b[:, 0].any()


def test_a_batch_of_one_keeps_its_axis():
    model = network()
    v = model(images(1))
    assert v.shape == model.plain(images(1)).shape == (1, 10, 16)
    assert model.decode(v).shape == (1, 1, 28, 28)
    assert model.trace(images(1), iterations=1).c.shape == (1, 1, 72, 10)


def test_the_zero_vector_gives_no_nan():
    s = torch.zeros(1, 10, 16, requires_grad=True)
    assert not squash(s).any()
    margin_loss(squash(s), torch.tensor([3])).backward()
    assert s.grad.isfinite().all()


def test_the_hinge_is_squared():
    assert margin_loss(torch.zeros(1, 10, 16), torch.tensor([3])).item() == pytest.approx(0.81)


def test_inference_decodes_the_longest_capsule_unless_told_otherwise():
    model, v = network(), torch.full((2, 10, 16), 0.05)
    v[0, 4], v[1, 9] = 0.2, -0.2
    assert model.decode(v).equal(model.decode(v, torch.tensor([4, 9])))
    assert not model.decode(v).equal(model.decode(v, torch.tensor([4, 0])))


def test_a_blank_canvas_gives_no_image_to_predict_from(tmp_path):
    Image.new("L", (100, 100), 255).save(tmp_path / "blank.png")
    for read, blank in ((render_strokes, []), (read_picture, tmp_path / "blank.png")):
        with pytest.raises(InputError) as refusal:
            read(blank)
        assert refusal.value.code == "no_ink"


def test_a_small_digit_in_a_corner_reads_as_the_same_digit():
    seven = np.array([(60, 50), (240, 50), (120, 290)])
    large, small = render_strokes([seven]), render_strokes([seven / 16 + 280])
    assert_close(small, large)
    assert load_model()(small[None]).norm(dim=-1).argmax() == 7
