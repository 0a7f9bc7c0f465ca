import contextlib
import io
import zipfile

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from capsule_core import InputError, render_strokes
from capsule_core.formats.checkpoint import weights_hash
from capsule_core.formats.trace_upload import read_upload
from dashboard.cli import main

VOTES = np.arange(24.0).reshape(4, 2, 3)


def npz(save=np.savez, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def test_the_trace_command_writes_the_models_own_numbers(shipped, tmp_path):
    pixels = (render_strokes([[(0, 0), (10, 0), (4, 14)]]) * 255).round().byte()
    Image.fromarray(pixels[0].numpy()).save(tmp_path / "7.png")
    assert (
        main(
            [
                "trace",
                str(tmp_path / "7.png"),
                "--iterations",
                "5",
                "--out",
                str(tmp_path / "t.npz"),
            ]
        )
        == 0
    )

    saved, expected = np.load(tmp_path / "t.npz"), shipped.trace(pixels[None] / 255, 5)
    shapes = {
        "u_hat": (1152, 10, 16),
        "b": (5, 1152, 10),
        "c": (5, 1152, 10),
        "s": (5, 10, 16),
        "v": (5, 10, 16),
    }
    for name, shape in shapes.items():
        assert saved[name].shape == shape
        np.testing.assert_allclose(saved[name], getattr(expected, name)[0], atol=1e-6)
    assert (saved["format_version"], saved["model"]) == (1, weights_hash(shipped))

    reopened = read_upload((tmp_path / "t.npz").read_bytes()).trace
    assert (reopened.iterations, reopened.class_names) == (5, tuple("0123456789"))
    assert reopened.u_hat[0].equal(torch.from_numpy(saved["u_hat"]))


def test_the_trace_command_names_the_cause_and_writes_nothing(tmp_path, capsys):
    (tmp_path / "7.png").write_text("seven")
    assert main(["trace", str(tmp_path / "7.png"), "--out", str(tmp_path / "t.npz")]) == 1
    assert "not a PNG" in capsys.readouterr().err
    assert not (tmp_path / "t.npz").exists()


@pytest.mark.parametrize(
    "content",
    [
        npz(u_hat=VOTES),
        npz(np.savez_compressed, u_hat=VOTES),
        npz(u_hat=VOTES[None]),
        npz(u_hat=VOTES.astype(np.float16)),
        npz(u_hat=VOTES.astype(">f4")),
        npz(u_hat=VOTES.astype(np.int32)),
        npz(u_hat=np.asfortranarray(VOTES)),
        npz(u_hat=VOTES, notes=np.array([{"never": "unpickled"}])),
        npz(u_hat=VOTES, iterations=np.arange(3), routed="yes"),  # someone else's use of the names
    ],
    ids=range(9),
)
def test_votes_open_the_same_however_they_were_saved(content):
    votes = read_upload(content).trace
    assert votes.u_hat[0].equal(torch.arange(24.0).view(4, 2, 3))
    assert (votes.class_names, votes.iterations, votes.rule.name) == (("0", "1"), 3, "dynamic")


def test_votes_may_name_their_outputs():
    assert read_upload(npz(u_hat=VOTES, class_names=["猫", "dog"])).trace.class_names == (
        "猫",
        "dog",
    )


def lying_header():
    header, file = io.BytesIO(), io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f4", "fortran_order": False, "shape": (10**6, 10**3, 10**3)}
    )
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("u_hat.npy", header.getvalue())
    return file.getvalue()


REFUSED = {
    "empty": (lambda: b"", "not_npz"),
    "truncated": (lambda: npz(u_hat=VOTES)[:-40], "not_npz"),
    "another name": (lambda: npz(votes=VOTES), "no_votes"),
    "a matrix": (lambda: npz(u_hat=VOTES[0]), "votes_shape"),
    "one output": (lambda: npz(u_hat=VOTES[:, :1]), "votes_shape"),
    "no inputs": (lambda: npz(u_hat=VOTES[:0]), "votes_shape"),
    "NaN": (lambda: npz(u_hat=VOTES * np.nan), "votes_not_finite"),
    "huge values": (lambda: npz(u_hat=VOTES * 1e30), "votes_not_finite"),
    "objects": (lambda: npz(u_hat=VOTES.astype(object)), "votes_type"),
    "complex": (lambda: npz(u_hat=VOTES * 1j), "votes_type"),
    "many outputs": (lambda: npz(u_hat=np.ones((101, 101, 2))), "votes_too_many"),
    "over-compressed": (
        lambda: npz(np.savez_compressed, u_hat=np.zeros((2000, 100, 100), "f4")),
        "votes_too_large",
    ),
    "lying header": (lying_header, "votes_too_large"),
    "large file": (lambda: bytes(16_000_001), "file_too_large"),
    "wrong names": (lambda: npz(u_hat=VOTES, class_names=["one"]), "votes_names"),
    "newer": (lambda: npz(u_hat=VOTES, format_version=2), "newer_trace"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_unusable_votes_are_refused_with_the_cause(case):
    make, code = REFUSED[case]
    with pytest.raises(InputError) as refusal:
        read_upload(make())
    assert refusal.value.code == code


@settings(max_examples=300)
@given(st.sampled_from([np.savez, np.savez_compressed]), st.data())
def test_a_damaged_file_is_refused_or_gives_the_same_votes(save, data):
    content = bytearray(npz(save, u_hat=VOTES))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    with contextlib.suppress(InputError):
        assert read_upload(bytes(content)).trace.u_hat[0].tolist() == VOTES.tolist()
