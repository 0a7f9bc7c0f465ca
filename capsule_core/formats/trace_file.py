"""Traces and votes as ``.npz`` files. docs/formats.md describes them."""

import io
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


def load_trace(path: str | os.PathLike[str]) -> Trace:
    """The file's own numbers, bit for bit, with a batch axis. Procedure 1 fills in any others."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError("unreadable_file", f"Cannot read {path}: {error.strerror}.") from error
    stored = read_stored(Archive(content))
    trace = stored.trace(stored.layouts[0])
    if stored.guessed:
        _, inputs, outputs, _ = trace.u_hat.shape
        warnings.warn(
            f"u_hat is {stored.shape}, and was read as {outputs} outputs of {inputs} inputs. "
            "Save class_names beside it to say how many outputs it has.",
            stacklevel=2,
        )
    return trace
