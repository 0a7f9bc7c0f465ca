"""A small file cannot make load_trace or check take a lot of memory unasked."""

import zipfile

import numpy as np
import pytest
from numpy.lib import format as npy

from capsule_core import InputError
from capsule_core.formats import trace_file
from capsule_core.formats.trace_file import load_trace, save_trace
from dashboard.cli import main


def test_a_file_is_refused_by_its_headers_before_anything_is_unpacked(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "t.npz", "w") as archive:
        for name in ("u_hat", "c"):  # each alone is within the limit
            with archive.open(f"{name}.npy", "w") as file:
                header = {"descr": "|u1", "fortran_order": False, "shape": (10**6, 10, 10)}
                npy.write_array_header_1_0(file, header)
    monkeypatch.setattr(npy, "read_array", lambda *_, **__: pytest.fail("It was unpacked."))
    with pytest.raises(InputError, match=r"800 MB, and the limit is 500 MB.*max_megabytes=800"):
        load_trace(tmp_path / "t.npz")


def test_the_user_can_raise_the_limit_and_an_uncompressed_trace_opens(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(trace_file, "MAX_MEGABYTES", 1)
    path = tmp_path / "t.npz"
    np.savez_compressed(path, u_hat=np.zeros((4000, 10, 16), "f4"), v=np.zeros((3, 10, 16), "f4"))
    assert main(["check", str(path)]) == 1
    assert "--max-megabytes 3." in capsys.readouterr().err
    assert main(["check", str(path), "--max-megabytes", "3"]) == 0
    save_trace(load_trace(path, max_megabytes=3), path)
    assert load_trace(path).u_hat.shape == (1, 4000, 10, 16)
