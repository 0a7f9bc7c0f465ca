"""Whatever comes in, the outcome is a sound value or an InputError, and never another exception."""

import asyncio
import gzip
import io
import json
from contextlib import suppress

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from safetensors.torch import save

from capsule_core import InputError, load_model, render_strokes, route
from capsule_core.data.idx import read_idx, read_split
from capsule_core.data.pen import read_pen_split
from capsule_core.formats.checkpoint import read_notes, read_tensors, save_model
from capsule_core.formats.trace_upload import read_upload
from dashboard.calls import CALLS
from dashboard.hosts.streamlit import channel
from tests.app.frames import from_frame
from tests.core.small_networks import ODD, images, network
from tests.training.sample_data import IDX_TYPES, idx_bytes, unipen, write_idx

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=8,
)


def strokes_of(number):
    return st.lists(
        st.lists(st.tuples(number, number), min_size=1, max_size=6), min_size=1, max_size=3
    )


def damaged(content, within=None):
    """The content with one stretch replaced, or cut short."""
    places = st.integers(0, (within or len(content)) - 1)
    stretches = st.tuples(places, st.integers(0, 3), st.binary(max_size=3))
    return places.map(lambda end: content[:end]) | stretches.map(
        lambda s: content[: s[0]] + s[2] + content[s[0] + s[1] :]
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parsed")


@pytest.fixture(scope="module")
def checkpoint(folder):
    save_model(network(ODD), folder / "model", history=[], labels=["a"], recipe={"steps": 3})
    return folder / "model"


@given(strokes_of(st.floats(-1e299, 1e299)))
def test_any_finite_strokes_give_ink_in_the_20_pixel_box(strokes):
    (image,) = render_strokes(strokes)
    assert (image.shape, image.dtype) == ((28, 28), torch.float32)
    assert image.min() == 0 < image.max() <= 1
    for inked in (image.any(dim=0).nonzero(), image.any(dim=1).nonzero()):
        assert inked.max() - inked.min() <= 21


@given(strokes_of(st.integers(0, 999)), st.integers(-9, 9), st.integers(-(10**6), 10**6))
def test_the_place_and_size_of_any_strokes_do_not_matter(strokes, power, shift):
    moved = [(np.array(stroke) + shift) * 2.0**power for stroke in strokes]
    assert render_strokes(moved).equal(render_strokes(strokes))


@given(anything | strokes_of(st.floats() | anything))
def test_anything_as_strokes_is_drawn_or_refused(strokes):
    with suppress(InputError):
        assert 0 < render_strokes(strokes).max() <= 1


class Socket:
    async def send_bytes(self, frame):
        self.sent = from_frame(frame)


def with_any_fields(kind):
    names = st.sampled_from([field.alias for field in CALLS[kind].model_fields.values()])
    fields = st.dictionaries(names, anything, max_size=3)
    return fields.map(lambda request: {"id": 1, "call": kind, "request": request})


# A sound request to train would start a worker; test_training_runs.py has the unsound ones.
messages = anything | st.sampled_from(sorted(CALLS.keys() - {"train"})).flatmap(with_any_fields)
texts = st.text() | messages.map(json.dumps)


@given(texts.map(lambda text: {"text": text}) | st.binary().map(lambda data: {"bytes": data}))
def test_any_frame_gets_an_answer_that_blames_no_fault_of_the_server(frame):
    socket = Socket()
    asyncio.run(channel._handle(socket, frame))
    assert "reply" in socket.sent or socket.sent["error"]["code"] != "internal"


@given(arrays(st.sampled_from(sorted(IDX_TYPES)), array_shapes(max_dims=3)), st.booleans())
def test_any_array_comes_back_from_its_idx_file(folder, array, packed):
    content = idx_bytes(array)
    (folder / "array").write_bytes(gzip.compress(content) if packed else content)
    np.testing.assert_array_equal(read_idx(folder / "array", array.ndim), array)


PIXELS = np.arange(24, dtype=np.uint8).reshape(2, 3, 4)
IDX = idx_bytes(PIXELS)


@given(damaged(IDX) | damaged(gzip.compress(IDX, mtime=0)))
def test_a_damaged_idx_file_is_read_or_refused(folder, content):
    write_idx(folder, "train", PIXELS, np.uint8([0, 1]))
    (folder / "train-images-idx3-ubyte.gz").write_bytes(content)
    with suppress(InputError):
        data = read_split(folder, "train")
        assert (data.pixels.shape[:2], data.pixels.dtype) == ((2, 1), torch.uint8)


@given(damaged(unipen(range(3)).encode()))
def test_a_damaged_pen_file_is_read_or_refused(folder, content):
    (folder / "pen").write_bytes(content)
    with suppress(InputError):
        assert all(digit.label in range(10) for digit in read_pen_split(folder / "pen").train)


def runs_or_is_refused(path):
    with suppress(InputError):
        read_notes(path)
    with suppress(InputError):
        model = load_model(path)
        assert model(images(1, model.config.image_size)).shape[1] == model.config.classes


@given(st.data())
def test_a_damaged_checkpoint_runs_or_is_refused(checkpoint, data):
    content = checkpoint.read_bytes()
    path = checkpoint.with_name("damaged")
    path.write_bytes(data.draw(damaged(content, within=8 + int.from_bytes(content[:8], "little"))))
    runs_or_is_refused(path)


@given(st.data(), anything)
def test_a_checkpoint_with_any_setting_runs_or_is_refused(checkpoint, data, value):
    weights, header = read_tensors(checkpoint, "model")
    part = data.draw(st.sampled_from([header, header["config"], header["notes"]]))
    part[data.draw(st.sampled_from(sorted(part)))] = value
    path = checkpoint.with_name("changed")
    path.write_bytes(save(weights, {"capsule_lab": json.dumps(header)}))
    runs_or_is_refused(path)


types = st.sampled_from(["bool", "uint8", ">i4", "float16", "float32", ">f8", "complex64", "U2"])
any_array = arrays(types, array_shapes(min_dims=0, max_dims=5, min_side=0, max_side=3))
some_votes = arrays("float32", array_shapes(min_dims=3, max_dims=3))
others = st.sampled_from(["class_names", "format_version", "c", "v", "model"])


@given(any_array | some_votes, st.dictionaries(others, any_array, max_size=2))
def test_any_arrays_as_votes_route_to_finite_numbers_or_are_refused(u_hat, beside):
    file = io.BytesIO()
    np.savez(file, u_hat=u_hat, **beside)
    with suppress(InputError):
        votes = read_upload(file.getvalue()).trace
        assert len(votes.class_names) == votes.u_hat.shape[2]
        assert route(votes.u_hat, 10).v.isfinite().all()
