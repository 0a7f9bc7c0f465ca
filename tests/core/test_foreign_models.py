from pathlib import Path

import pytest

from capsule_core import InputError, load_model
from capsule_core.formats.checkpoint import save_model
from tests.core.small_networks import network

HDF5, ZIP, PROTOBUF = b"\x89HDF\r\n\x1a\n\0\0", b"PK\x03\x04" + bytes(9), b"\x08\x09\x12" + bytes(9)


@pytest.mark.parametrize(
    ("name", "content", "kind", "advice"),
    [
        ("model.h5", HDF5, "Keras (HDF5)", "Trace.from_arrays"),
        ("weights", HDF5, "Keras (HDF5)", "Trace.from_arrays"),
        ("model.keras", ZIP, "Keras format", "Trace.from_arrays"),
        ("model.onnx", PROTOBUF, "ONNX", "Trace.from_arrays"),
        ("model.tflite", b"\x1c\0\0\0TFL3\0", "TensorFlow Lite", "Trace.from_arrays"),
        ("exported/saved_model.pb", PROTOBUF, "TensorFlow SavedModel", "Trace.from_arrays"),
        ("model.pt", ZIP, "torch.save", "capture(module, images)"),
        ("votes.npz", ZIP, "NumPy arrays", "routing page"),
    ],
)
def test_another_programs_model_is_named_with_what_to_do(tmp_path, name, content, kind, advice):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError) as refusal:
        load_model(tmp_path / Path(name).parts[0])
    assert refusal.value.code != "damaged_checkpoint"
    assert kind in str(refusal.value)
    assert advice in str(refusal.value)


def test_our_own_model_opens_under_any_name(tmp_path):
    save_model(network(), tmp_path / "model.onnx")
    assert load_model(tmp_path / "model.onnx").config == network().config
