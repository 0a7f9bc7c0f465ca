"""Recognising other programs' models, to say what each is and what to do with it instead."""

from pathlib import Path

from capsule_core.errors import InputError

_PICKLE_STARTS = (b"PK\x03\x04", b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_HDF5_START = b"\x89HDF\r\n\x1a\n"
# These are zip archives or protocol buffers, whose first bytes do not tell them apart.
_BY_SUFFIX = {
    ".keras": "Keras",
    ".onnx": "ONNX",
    ".pb": "TensorFlow",
    ".index": "TensorFlow",
    ".meta": "TensorFlow",
    ".tflite": "TensorFlow Lite",
}

FOR_PYTORCH = (
    "If it holds a PyTorch network, load it with its own code and pass it to "
    "capsule_lab.capture(module, images)."
)


def refuse_foreign_folder(folder: Path) -> None:
    if (folder / "saved_model.pb").is_file():
        raise _other_framework(folder, "TensorFlow SavedModel")
    if (folder / "model.weights.h5").is_file():
        raise _other_framework(folder, "Keras")


def refuse_foreign_file(path: Path, start: bytes) -> None:
    """``start`` is the file's first nine bytes."""
    if start[8:] == b"{":  # opens the JSON header of a safetensors file
        return
    if start.startswith(_HDF5_START):
        raise _other_framework(path, "Keras (HDF5)")
    if kind := _BY_SUFFIX.get(path.suffix.lower()):
        raise _other_framework(path, kind)
    if start.startswith(_PICKLE_STARTS) and path.suffix.lower() != ".npz":
        raise InputError(
            "foreign_checkpoint",
            f"{path} was not written by Capsule Lab. It is a pickle or a zip archive, such as "
            "torch.save writes, and those are never opened because they can run code. "
            + FOR_PYTORCH,
            name=path.name,
        )
    if path.suffix.lower() in (".npz", ".npy"):
        raise InputError(
            "arrays_as_model",
            f"{path} holds NumPy arrays, not a model. Open votes and traces on the routing page, "
            "and give a data set as --data.",
            name=path.name,
        )


def _other_framework(path: Path, kind: str) -> InputError:
    return InputError(
        "other_framework",
        f"{path} is a model in the {kind} format, which Capsule Lab cannot run. Run it in its own "
        "framework, and pass its votes to capsule_lab.Trace.from_arrays(u_hat), or save them with "
        'numpy.savez("votes.npz", u_hat=u_hat) and open that on the routing page. For a PyTorch '
        "module, capsule_lab.capture(module, images) finds the votes by itself.",
        name=path.name,
        kind=kind,
    )
