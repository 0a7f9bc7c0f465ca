from functools import partial

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from benchmarks.baseline import baseline
from capsule_core import CapsNet, margin_loss
from capsule_core.fast import convolution, toom_cook
from capsule_core.formats.checkpoint import find_model, weights_hash
from capsule_core.formats.survey import load_survey
from capsule_core.routing.fast_dynamic import SMALLEST_BATCH_WITHOUT_VOTES as WITHOUT_VOTES
from capsule_core.routing.fast_dynamic import last_iteration
from tests.core.small_networks import ODD, SMALL, images, network

BATCH = convolution.SMALLEST_TOOM_COOK_BATCH

PATHS = [
    pytest.param(SMALL, 28, 1, "_im2col", id="im2col, one image"),
    pytest.param(ODD, 15, BATCH - 1, "_im2col", id="im2col, odd sizes"),
    pytest.param(SMALL, 28, BATCH, "_toom_cook", id="Toom-Cook"),
    pytest.param(SMALL, 27, BATCH + 3, "_toom_cook", id="Toom-Cook, 27 pixels"),
    pytest.param(SMALL, 29, BATCH, None, id="conv2d, 29 pixels"),
    pytest.param(ODD, 15, BATCH, None, id="conv2d, odd sizes"),
]


@pytest.fixture
def taken(monkeypatch):
    """The names of the fast convolutions that ran."""
    names = set()

    def watch(name):
        original = getattr(convolution, name)
        monkeypatch.setattr(convolution, name, lambda *given: names.add(name) or original(*given))

    watch("_im2col")
    watch("_toom_cook")
    return names


def gradients(model, path, x):
    x = x.clone().requires_grad_()
    loss = margin_loss(path(x), torch.arange(len(x)) % model.config.classes)
    weights = [*model.conv1.parameters(), *model.primary.parameters(), model.W]
    return torch.autograd.grad(loss, [x, *weights])


def relative_error(found, expected):
    return float((found - expected).detach().norm() / expected.detach().norm())


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float64, 1e-10), (torch.float32, 5e-4)])
@pytest.mark.parametrize(("config", "size", "count", "path"), PATHS)
def test_fast_equals_plain_in_values_and_gradients(
    config, size, count, path, dtype, tolerance, taken
):
    model, x = network(config, image_size=size).to(dtype), images(count, size).to(dtype)
    assert relative_error(model(x), model.plain(x)) < tolerance
    with torch.no_grad():
        assert relative_error(model(x), model.plain(x)) < tolerance
    pairs = zip(gradients(model, model, x), gradients(model, model.plain, x), strict=True)
    for fast, plain in pairs:
        assert relative_error(fast, plain) < tolerance
    assert taken == {path} - {None}


def test_toom_cook_keeps_its_precision_at_the_papers_width(taken):
    model, x = CapsNet(), images(BATCH)
    with torch.no_grad():
        assert relative_error(model(x), model.plain(x)) < 2e-4
    assert taken == {"_toom_cook"}


@pytest.mark.parametrize("count", [1, 30])
def test_the_shipped_model_stays_within_1e_4_of_the_plain_path(shipped, count):
    survey = load_survey(find_model("mnist"), weights_hash(shipped))
    x = survey.clear.images[:count]
    with torch.no_grad():
        assert (shipped(x) - shipped.plain(x)).abs().max() < 1e-4


def test_one_image_needs_no_onednn(monkeypatch):
    monkeypatch.setattr(convolution, "ONEDNN_LINEAR", None)
    model, x = network(), images(1)
    with torch.no_grad():
        assert relative_error(model(x), model.plain(x)) < 1e-5


def test_the_benchmarks_baseline_is_the_same_function():
    model, x = network(ODD).double(), images(3, 15).double()
    path = partial(baseline, model)
    assert relative_error(path(x), model.plain(x)) < 1e-10
    for own, plain in zip(gradients(model, path, x), gradients(model, model.plain, x), strict=True):
        assert relative_error(own, plain) < 1e-10


def test_the_toom_cook_matrices_compute_a_strided_correlation():
    random = np.random.default_rng(0)
    taps, values = random.normal(size=9), random.normal(size=19)
    found = toom_cook.OUTPUT @ ((toom_cook.KERNEL @ taps) * (toom_cook.DATA @ values))
    np.testing.assert_allclose(found, np.correlate(values, taps)[::2], atol=1e-11)


@pytest.mark.parametrize("count", [WITHOUT_VOTES - 1, WITHOUT_VOTES])
@pytest.mark.parametrize("iterations", [1, 2, 5])
def test_fast_routing_finds_the_couplings_of_a_trace(iterations, count):
    model = network(ODD)
    trace = model.trace(images(count, 15), iterations)
    v, c = last_iteration(trace.u, model.W, iterations)
    assert_close(v, trace.v[:, -1])
    assert_close(c, trace.c[:, -1])


def fused_adam_step(model):
    optimiser = torch.optim.Adam(model.primary.parameters(), lr=0.05, fused=True)
    model(images(BATCH)).square().sum().backward()
    optimiser.step()


def load_other_weights(model):
    model.load_state_dict(network(seed=1).state_dict())


def write_through_data(model):
    model.primary.weight.data.neg_()


@pytest.mark.parametrize("change", [fused_adam_step, load_other_weights, write_through_data])
def test_the_cached_kernel_follows_the_weights(change):
    model, x = network(), images(BATCH)
    with torch.no_grad():
        before = model(x)
    change(model)
    with torch.no_grad():
        assert relative_error(before, model.plain(x)) > 0.05
        assert relative_error(model(x), model.plain(x)) < 5e-4


def test_the_cached_kernel_follows_a_change_of_precision():
    model, x = network(), images(BATCH)
    with torch.no_grad():
        model(x)
        assert relative_error(model.double()(x), model.plain(x)) < 1e-10


def test_the_kernel_is_transformed_once_while_the_weights_stay(monkeypatch):
    calls, transform = [], convolution._transform_kernel
    monkeypatch.setattr(convolution, "_transform_kernel", lambda w: calls.append(1) or transform(w))
    model = network()
    with torch.no_grad():
        model(images(BATCH))
        model(images(BATCH + 1))
    assert len(calls) == 1


def test_training_works_after_a_call_in_inference_mode():
    model = network()
    with torch.inference_mode():
        model(images(BATCH))
    model(images(BATCH)).square().sum().backward()
    assert model.primary.weight.grad.abs().sum() > 0


def test_half_precision_never_goes_through_toom_cook(taken):
    with torch.no_grad():
        network().bfloat16()(images(BATCH))
        with torch.autocast("cpu", torch.bfloat16):
            network().primary_capsules(images(BATCH))
    assert not taken
