"""Traces and votes as ``.npz`` files. docs/formats.md describes them."""

import io
import math
import os
import warnings
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
import torch

from capsule_core.errors import InputError
from capsule_core.files import write_atomically
from capsule_core.formats.npz import Archive
from capsule_core.formats.stored_trace import format_version, read_stored
from capsule_core.routing.route import Routing
from capsule_core.routing.trace import QUANTITIES, Trace

MAX_MEGABYTES = 500  # that a compressed file may unpack to, unless the user allows more


def trace_bytes(trace: Routing) -> bytes:
    """The content of a trace file. One example is stored without its batch axis."""
    if not isinstance(trace, Routing):
        raise InputError("bad_trace", f"Give a Trace, not {type(trace).__name__}.")
    trace = Trace.of(trace)
    if not len(trace):
        raise InputError("bad_trace", "The trace holds no example.")
    rule, changes = trace.rule.name, trace.changes
    arrays: dict[str, Any] = {
        "format_version": format_version(rule),
        "model": trace.model,
        "class_names": np.array(trace.class_names),
        "iterations": trace.iterations,
        "routed": rule != "none",
        "rule": rule,
    }
    arrays |= {name: value for name, value in vars(changes).items() if value}
    if trace.windows:
        arrays["windows"] = astuple(trace.windows)
    if trace.given != QUANTITIES:
        arrays["given"] = np.array(trace.given, dtype=str)
    arrays |= {name: value for name in ("layer", "hidden") if (value := getattr(trace, name))}
    if trace.answers != 1:
        arrays["answers"] = trace.answers
    for name in ("tokens", "voter_names"):
        if words := getattr(trace, name):
            arrays[name] = np.array(words[0] if len(trace) == 1 else words, dtype=str)
    # Colour has a name of its own, which a reader that knows only grey images passes over.
    is_colour = trace.images is not None and trace.images.shape[1] == 3
    for name, tensor in {
        "u_hat": trace.u_hat,
        **trace.steps,
        "u": trace.u,
        "colour_image" if is_colour else "image": trace.images,
        "signal": trace.signals,
        "place": trace.places,
        "wrong_parts": trace.wrong_parts,
    }.items():
        if tensor is not None:
            # NumPy has no bfloat16, and float32 holds each of its values exactly.
            values = tensor.float() if tensor.dtype == torch.bfloat16 else tensor
            arrays[name] = (values[0] if len(trace) == 1 else values).numpy(force=True)
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def save_trace(trace: Routing, path: str | os.PathLike[str]) -> None:
    write_atomically(Path(path), trace_bytes(trace))


def load_trace(path: str | os.PathLike[str], *, max_megabytes: float | None = None) -> Trace:
    """The file's own numbers, bit for bit, with a batch axis. Procedure 1 fills in any others.

    A file whose arrays would unpack to more than ``max_megabytes`` is refused. The default is
    MAX_MEGABYTES, or more for a file that is itself that large, as ``save_trace`` may write.
    """
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError("unreadable_file", f"Cannot read {path}: {error.strerror}.") from error
    if max_megabytes is None:
        max_megabytes = max(MAX_MEGABYTES, math.ceil(2 * len(content) / 10**6))
    archive = Archive(content)
    if (megabytes := math.ceil(archive.unpacked_bytes() / 10**6)) > max_megabytes:
        raise InputError(
            "unpacks_too_large",
            f"{path} unpacks to {megabytes:,} MB, and the limit is {max_megabytes:,.0f} MB. If you "
            f"have several times that much memory, give load_trace max_megabytes={megabytes}, or "
            f"capsule-lab check --max-megabytes {megabytes}.",
            megabytes=megabytes,
        )
    stored = read_stored(archive)
    trace = stored.trace(stored.layouts[0])
    if stored.guessed:
        _, inputs, outputs, _ = trace.u_hat.shape
        warnings.warn(
            f"u_hat is {stored.shape}, and was read as {outputs} outputs of {inputs} inputs. "
            "Save class_names beside it to say how many outputs it has.",
            stacklevel=2,
        )
    return trace
