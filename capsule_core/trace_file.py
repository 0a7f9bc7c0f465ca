"""Traces and votes as ``.npz`` files. docs/formats.md describes them."""

import io
import math
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.lib import format as npy
from numpy.typing import NDArray
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.files import DAMAGED_NPZ
from capsule_core.routing import Routing

FORMAT_VERSION = 1

MAX_FILE_BYTES = 16_000_000
MAX_VALUES = 2_000_000
MAX_PAIRS = 200_000  # inputs × outputs
MAX_OUTPUTS = 100
MAX_DIMENSIONS = 256
MAX_MAGNITUDE = 1e6  # keeps ‖s‖² far inside float32
_MAX_NAME = 40  # characters


def trace_bytes(
    routing: Routing,
    class_names: Sequence[str],
    *,
    model: str = "",
    image: Tensor | None = None,
    u: Tensor | None = None,
    routed: bool = True,
) -> bytes:
    """One image's routing, without a batch axis. ``model`` is the hash of the weights."""
    tensors = {**vars(routing), "image": image, "u": u}
    file = io.BytesIO()
    np.savez(
        file,
        allow_pickle=False,
        format_version=FORMAT_VERSION,
        model=model,
        class_names=np.array(class_names),
        iterations=len(routing.c),
        routed=routed,
        **{name: tensor.numpy() for name, tensor in tensors.items() if tensor is not None},
    )
    return file.getvalue()


@dataclass(frozen=True)
class Votes:
    u_hat: Tensor  # (I, J, D)
    class_names: tuple[str, ...]
    iterations: int = 3
    routed: bool = True


def read_votes(content: bytes) -> Votes:
    """Open any ``.npz`` that holds ``u_hat``, a trace included."""
    if len(content) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 10**6
        raise InputError("file_too_large", f"The file is larger than {limit} MB.", megabytes=limit)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _votes(archive)
    except InputError:
        raise
    except DAMAGED_NPZ as error:
        raise InputError("not_npz", "The file is not a whole .npz archive.") from error


def _votes(archive: zipfile.ZipFile) -> Votes:
    version = _setting(archive, "format_version", 0)  # 0: votes that a user saved
    if version > FORMAT_VERSION:
        raise InputError("newer_trace", "The trace was written by a newer Capsule Lab.")
    array = _array(archive, "u_hat", "fiu", MAX_VALUES)
    if array is None:
        names = ", ".join(name.removesuffix(".npy")[:_MAX_NAME] for name in archive.namelist()[:8])
        raise InputError("no_votes", f"The file has no array u_hat, only: {names}.", names=names)
    u_hat = _checked(array)

    outputs = u_hat.shape[1]
    given = _array(archive, "class_names", "Uiu", MAX_OUTPUTS)
    if given is not None and given.shape != (outputs,):
        raise InputError(
            "votes_names", f"class_names must hold {outputs} names, one for each output.", n=outputs
        )
    labels = range(outputs) if given is None else given.tolist()
    class_names = tuple(str(name)[:_MAX_NAME] for name in labels)
    if not version:
        return Votes(u_hat, class_names)
    iterations = max(_setting(archive, "iterations", Votes.iterations), 1)
    return Votes(u_hat, class_names, iterations, bool(_setting(archive, "routed", True)))


def _checked(array: NDArray[np.generic]) -> Tensor:
    shape = " × ".join(map(str, array.shape)) or "()"
    if array.ndim == 4 and len(array) == 1:  # a batch of one
        array = array[0]
    if array.ndim != 3 or array.size == 0 or array.shape[1] < 2:
        raise InputError(
            "votes_shape",
            f"u_hat must be inputs × outputs × dimensions, with two or more outputs, not {shape}.",
            shape=shape,
        )
    inputs, outputs, dimensions = array.shape
    if inputs * outputs > MAX_PAIRS or outputs > MAX_OUTPUTS or dimensions > MAX_DIMENSIONS:
        raise InputError(
            "votes_too_many",
            f"u_hat is {shape}. The limits are {MAX_OUTPUTS} outputs, {MAX_DIMENSIONS} dimensions "
            f"and {MAX_PAIRS} pairs of an input and an output.",
            shape=shape,
            outputs=MAX_OUTPUTS,
            dimensions=MAX_DIMENSIONS,
            pairs=MAX_PAIRS,
        )
    values = array.astype(np.float64, order="C")
    if not (abs(values) <= MAX_MAGNITUDE).all():  # NaN fails the comparison too
        raise InputError(
            "votes_not_finite",
            f"u_hat holds NaN, infinity or values beyond ±{MAX_MAGNITUDE:.0f}.",
            limit=int(MAX_MAGNITUDE),
        )
    return torch.from_numpy(values).float()


def _setting(archive: zipfile.ZipFile, name: str, default: int) -> int:
    array = _array(archive, name, "biu", 1)
    return default if array is None else int(array.item())


def _array(
    archive: zipfile.ZipFile, name: str, kinds: str, most: int
) -> NDArray[np.generic] | None:
    """Unpack one array, but only once its header shows it to be of these kinds, and small."""
    if f"{name}.npy" not in archive.namelist():
        return None
    with archive.open(f"{name}.npy") as file:
        first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
        if dtype.kind not in kinds:
            raise InputError(
                "votes_type", f"{name} cannot be of type {dtype}.", name=name, type=dtype.name
            )
        count = math.prod(shape)
        if count > most or count * dtype.itemsize > MAX_FILE_BYTES:
            megabytes = math.ceil(count * dtype.itemsize / 10**6)
            raise InputError(
                "votes_too_large",
                f"{name} unpacks to {count} values ({megabytes} MB), and the limit is {most}.",
                name=name,
                count=count,
                megabytes=megabytes,
                limit=most,
            )
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)
