import io
from dataclasses import replace

import numpy as np
import pytest
import torch

import capsule_lab as lab
from capsule_core.formats.trace_file import trace_bytes
from capsule_core.formats.trace_upload import read_upload
from capsule_core.model import what_if
from capsule_core.routing.rules import dynamic
from tests.core.small_networks import images, network

RIGHT = lab.route(torch.randn(2, 7, 4, 5, generator=torch.Generator().manual_seed(0)))
ARRAYS = {name: getattr(RIGHT, name).numpy() for name in ("u_hat", "b", "c", "s", "v")}
ONE = {name: values[0] for name, values in ARRAYS.items()}


def npz(save=np.savez, **arrays):
    save(file := io.BytesIO(), **arrays)
    return file.getvalue()


def refusal(call, *arguments, **options):
    with pytest.raises(lab.InputError) as raised:
        call(*arguments, **options)
    return raised.value.code


def relaid(change, names="bcsv"):
    return {name: change(x) if name in (*names,) else x for name, x in ARRAYS.items()}


FORMS = {
    "NumPy": ARRAYS,
    "torch": {name: torch.tensor(x, requires_grad=True) for name, x in ARRAYS.items()},
    "lists": relaid(lambda x: list(x.swapaxes(0, 1))),
    "stacked lists": relaid(lambda x: x.swapaxes(0, 1)),
    "b without its first batch axis": relaid(lambda b: [b[0, 0], b[:, 1], b[:, 2]], "b"),
    "trailing axes": {name: x[..., None] for name, x in ARRAYS.items()},
    "outputs first": relaid(lambda x: x.swapaxes(2, 3), "bc")
    | {"u_hat": ARRAYS["u_hat"].swapaxes(1, 2)},
}


@pytest.mark.parametrize("form", FORMS)
def test_arrays_give_the_same_trace_however_they_are_laid_out(form):
    trace = lab.Trace.from_arrays(**FORMS[form])
    for name in ARRAYS:
        assert getattr(trace, name).equal(getattr(RIGHT, name))
    assert not trace.v.requires_grad


@pytest.mark.parametrize("given", ["", "b", "c", "v", "cs"])
def test_procedure_1_fills_in_what_is_left_out(given):
    trace = lab.Trace.from_arrays(ONE["u_hat"], **{name: ONE[name] for name in given})
    assert trace.given == tuple(given)
    for name in ("b", "c", "s", "v", "agreement"):
        torch.testing.assert_close(getattr(trace, name), getattr(RIGHT, name)[:1])
    assert read_upload(trace_bytes(trace)).trace.given == tuple(given)


def test_what_is_filled_in_follows_from_a_wrong_number_that_was_given():
    trace = lab.Trace.from_arrays(ONE["u_hat"], c=2 * ONE["c"])
    torch.testing.assert_close(trace.s, 2 * RIGHT.s[:1])


def test_arrays_that_do_not_fit_are_refused_with_the_cause():
    make, u_hat = lab.Trace.from_arrays, ONE["u_hat"]
    assert refusal(make, u_hat[0]) == "votes_shape"
    assert refusal(make, u_hat, c=ONE["s"]) == "steps_shape"
    assert refusal(make, u_hat, c=ONE["c"], v=ONE["v"][-1]) == "steps_count"
    assert refusal(make, u_hat, c=[ONE["c"][0], ONE["s"][0]]) == "bad_arrays"
    assert refusal(make, u_hat, class_names="abc") == "votes_names"
    assert refusal(make, "votes") == "votes_type"


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
@pytest.mark.parametrize("arrays", [ARRAYS, ONE], ids=["batch", "one"])
def test_a_file_keeps_every_bit(arrays, dtype, tmp_path):
    own = {name: x.astype(dtype) / 3 for name, x in arrays.items()}
    lab.save_trace(lab.Trace.from_arrays(**own), tmp_path / "t.npz")
    stored, loaded = np.load(tmp_path / "t.npz"), lab.load_trace(tmp_path / "t.npz")
    for name, values in own.items():
        np.testing.assert_array_equal(stored[name], values, strict=True)
        assert getattr(loaded, name).numpy().tobytes() == values.tobytes()


def test_a_file_keeps_the_origin_and_the_changes(tmp_path):
    model = network()
    size = model.windows.size
    trace = what_if.silenced(model.trace(images(2), rule="none"), [1, 3])
    trace = replace(what_if.misled(model, trace, [2], torch.rand(2, 1, size, size)), model="abc")
    lab.save_trace(trace, tmp_path / "t.npz")
    loaded = lab.load_trace(tmp_path / "t.npz")
    for name, value in vars(replace(trace, W=None)).items():
        own = getattr(loaded, name)
        assert own.equal(value) if isinstance(value, torch.Tensor) else own == value
    assert read_upload(trace_bytes(trace), 1).trace.images.equal(trace.images[1:])
    stored = dict(np.load(tmp_path / "t.npz"))
    for damage in ({"silenced": [10**6]}, {"windows": [1, 1, 1, 1]}, {"image": np.ones(3)}):
        assert refusal(read_upload, npz(**stored | damage)) == "damaged_trace"


ORIGINS = [
    {"images": torch.rand(2, 3, 5, 9), "layer": "middle", "hidden": True},
    {"signals": torch.rand(2, 4, 30), "places": torch.tensor([[0, 0], [0, 1]])},
    {"tokens": (("a", "猫"), ("=b", "")), "voter_names": (tuple("abcdefg"), tuple("hijklmn"))},
]


@pytest.mark.parametrize("examples", [slice(None), slice(1, 2)], ids=["batch", "one"])
@pytest.mark.parametrize("origin", ORIGINS, ids=["colour", "signal", "tokens"])
def test_a_file_keeps_an_input_of_any_kind_and_stays_at_version_1(origin, examples, tmp_path):
    trace = lab.Trace(**vars(RIGHT), **origin)[examples]
    lab.save_trace(trace, tmp_path / "t.npz")
    loaded, stored = lab.load_trace(tmp_path / "t.npz"), np.load(tmp_path / "t.npz")
    for name in (*origin, "class_names"):
        own, value = getattr(loaded, name), getattr(trace, name)
        assert own.equal(value) if isinstance(value, torch.Tensor) else own == value
    assert (stored["format_version"], "image" in stored) == (1, False)


def test_a_hidden_capsule_is_not_named_like_a_digit():
    assert lab.Trace(**vars(RIGHT), hidden=True).class_names == ("#0", "#1", "#2", "#3")


def test_an_input_of_a_convolutional_layer_has_an_example_for_each_place():
    places = torch.cartesian_prod(torch.arange(2), torch.arange(3))
    trace = lab.Trace(**vars(lab.route(torch.rand(6, 7, 4, 5))), places=places)
    assert trace.of_input(1).u_hat.equal(trace.u_hat[3:])
    assert trace.of_input(-1).places.tolist() == [[1, 0], [1, 1], [1, 2]]


def test_a_colour_picture_may_have_its_channels_first_or_last():
    pictures = torch.rand(2, 3, 5, 9)
    for given in (pictures, pictures.permute(0, 2, 3, 1)):
        assert lab.Trace.from_arrays(RIGHT.u_hat, images=given).images.equal(pictures)
    assert refusal(lab.Trace.from_arrays, RIGHT.u_hat, images=pictures[:, :2]) == "bad_images"


def test_another_rules_file_keeps_its_numbers_and_is_closed_to_a_reader_of_version_1():
    content = trace_bytes(replace(RIGHT, rule=replace(dynamic.RULE, name="mine")))
    trace = read_upload(content).trace
    assert (np.load(io.BytesIO(content))["format_version"], trace.rule.name) == (2, "mine")
    assert refusal(what_if.rerouted, trace) == "unknown_rule"


def test_load_trace_has_none_of_the_pages_limits(tmp_path):
    lab.save_trace(lab.route(torch.ones(1, 2, 150, 300), 1), tmp_path / "t.npz")
    assert lab.load_trace(tmp_path / "t.npz").u_hat.shape == (1, 2, 150, 300)
    assert refusal(read_upload, (tmp_path / "t.npz").read_bytes()) == "votes_too_many"


@pytest.mark.parametrize(
    ("shape", "beside", "read", "examples", "swapped", "can_swap"),
    [
        ((2, 101, 1), {}, (101, 2, 1), 1, True, False),
        ((2, 5, 1), {}, (2, 5, 1), 1, False, True),
        ((2, 5, 3), {"class_names": ["a", "b"]}, (5, 2, 3), 1, True, False),
        ((2, 5, 3), {"v": np.ones((3, 2, 3))}, (5, 2, 3), 1, True, False),
        ((2, 5, 3), {"c": np.ones((3, 5, 2))}, (5, 2, 3), 1, True, True),
        ((1, 3, 2, 2, 1), {}, (3, 2, 2), 1, False, True),
        ((10, 1, 1152, 1, 16), {}, (1152, 10, 16), 1, True, False),
        ((20, 1152, 10, 16), {}, (1152, 10, 16), 20, False, False),
    ],
)
def test_an_upload_says_how_its_axes_were_read(shape, beside, read, examples, swapped, can_swap):
    upload = read_upload(npz(u_hat=np.ones(shape, "f2"), **beside), example=examples - 1)
    assert (upload.trace.u_hat.shape, upload.trace.u_hat.dtype) == ((1, *read), torch.float32)
    assert (upload.shape, upload.examples) == (shape, examples)
    assert (upload.swapped, upload.can_swap) == (swapped, can_swap)


def test_an_example_of_a_bare_npy_is_chosen_and_its_axes_swapped():
    np.save(file := io.BytesIO(), ARRAYS["u_hat"])
    upload = read_upload(file.getvalue(), example=1, swap_axes=True)
    assert upload.swapped
    assert upload.trace.u_hat.equal(RIGHT.u_hat[1:].transpose(1, 2))
    assert refusal(read_upload, file.getvalue(), example=2) == "no_example"


def test_an_upload_keeps_its_nan_for_the_checker():
    trace = read_upload(npz(**ONE | {"v": ONE["v"] * np.nan})).trace
    assert [(each.code, each.line) for each in lab.check(trace)] == [("not_finite", 6)]


def test_a_few_bytes_of_v_cannot_ask_for_endless_iterations():
    content = npz(np.savez_compressed, u_hat=np.ones((2000, 9, 1)), v=np.ones((10**5, 9, 1)))
    assert refusal(read_upload, content) == "steps_too_many"
