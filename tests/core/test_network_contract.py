import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from torch.testing import assert_close

from capsule_core import CapsNet, CapsNetConfig, InputError, Routing
from tests.core.small_networks import ODD, images, network


@pytest.fixture(scope="module")
def paper():
    return CapsNet()


def test_the_default_network_has_the_papers_parameters(paper):
    total = sum(weight.numel() for weight in paper.parameters())
    decoder = sum(weight.numel() for weight in paper.decoder.parameters())
    assert (total, total - decoder) == (8_215_568, 6_804_224)
    assert paper.W.std().item() == pytest.approx(0.1, rel=0.01)


def test_shapes_are_as_documented(paper):
    v, trace = paper(images(2)), paper.trace(images(2), iterations=4)
    assert v.shape == (2, 10, 16)
    assert v.requires_grad
    quantities = ("u", *Routing.__match_args__)
    assert {name: tuple(getattr(trace, name).shape) for name in quantities} == {
        "u": (2, 1152, 8),
        "u_hat": (2, 1152, 10, 16),
        "b": (2, 4, 1152, 10),
        "c": (2, 4, 1152, 10),
        "agreement": (2, 4, 1152, 10),
        "s": (2, 4, 10, 16),
        "v": (2, 4, 10, 16),
    }
    assert paper.decode(v, torch.tensor([0, 9])).shape == (2, 1, 28, 28)


def test_every_size_follows_the_config():
    model, x = network(ODD), images(2, 15)
    assert (ODD.window, ODD.grid, ODD.primary_capsules) == (7, 5, 50)
    assert model.trace(x).u.shape == (2, 50, 3)
    assert model.trace(x).c.shape == (2, 4, 50, 7)
    assert model(x).shape == (2, 7, 9)
    assert model.decode(model(x)).shape == x.shape


def test_b_is_what_an_iteration_starts_from():
    trace = network().trace(images(2))
    assert_close(trace.c, trace.b.softmax(dim=-1))
    assert_close(trace.b[:, 1:], (trace.b + trace.agreement)[:, :-1])


def test_the_decoder_sees_only_the_chosen_capsule():
    model, digit = network(), torch.tensor([2])
    v = model(images(1)).detach()
    alone = torch.zeros_like(v)
    alone[0, 2] = v[0, 2]
    assert model.decode(v, digit).equal(model.decode(alone, digit))
    assert not model.decode(v, digit).equal(model.decode(-alone, digit))


def test_an_empty_batch_gives_empty_answers():
    model = network()
    assert model(images(0)).shape == (0, 10, 16)
    assert model.decode(model(images(0))).shape == (0, 1, 28, 28)


@pytest.mark.parametrize("call", ["forward", "plain", "trace"])
@pytest.mark.parametrize(
    "bad",
    [images(1)[0], images(1, 32), images(1).byte(), images(1) * torch.nan, images(1).numpy()],
    ids=["no batch", "wrong size", "bytes", "NaN", "NumPy"],
)
def test_malformed_images_are_refused(call, bad):
    with pytest.raises(InputError) as refusal:
        getattr(network(), call)(bad)
    assert refusal.value.code == "bad_images"


@pytest.mark.parametrize("digit", [[10], [-1], [1, 2], [0.5], 3])
def test_decoding_needs_one_known_class_for_each_image(digit):
    with pytest.raises(InputError) as refusal:
        network().decode(torch.zeros(1, 10, 16), torch.tensor(digit))
    assert refusal.value.code == "bad_class"


def test_decoding_refuses_capsules_of_another_shape():
    with pytest.raises(InputError, match=r"\(batch, 10, 16\)"):
        network().decode(torch.zeros(1, 16, 10))


@pytest.mark.parametrize(
    "change",
    [
        {"conv_channels": 0},
        {"primary_dim": 2.0},
        {"class_dim": True},
        {"decoder_widths": (8, -1)},
        {"image_size": 16},
        {"iterations": 101},
        {"class_names": ("one",)},
        {"class_names": ("a", "a")},
        {"class_names": ("a", " ")},
        {"class_names": (0, 1)},
        {"ink": "no"},
    ],
    ids=str,
)
def test_impossible_settings_are_refused(change):
    with pytest.raises(InputError) as refusal:
        CapsNetConfig(**change)
    assert refusal.value.code == "bad_config"


def test_a_config_given_lists_is_still_hashable():
    assert replace(ODD, class_names=list("abcdefg"), decoder_widths=[11, 13]) in {ODD}


def test_an_input_error_is_a_value_error_that_can_leave_a_worker_process():
    error = pickle.loads(pickle.dumps(InputError("no_ink", "There is no ink.", name="a.png")))
    assert isinstance(error, ValueError)
    assert (error.code, str(error)) == ("no_ink", "There is no ink.")
    assert error.details == {"name": "a.png"}


def test_loading_a_model_imports_neither_the_app_nor_the_compiler():
    script = (
        "import sys, capsule_core; capsule_core.load_model();"
        "print([m for m in ('streamlit', 'plotly', 'torch._dynamo') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
