"""Batches as a DataLoader gives them, with or without labels."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.own_network.inputs import LABEL_NAMES, Inputs

_LARGEST = 32  # inputs in one pass. A tape keeps every tensor that the pass makes


def small_batches(
    module: nn.Module, batches: Iterable[object], limit: float = math.inf
) -> Iterator[tuple[Inputs, Tensor | None]]:
    """The inputs and their classes, in parts of a size that does not depend on the batches'."""
    if _is_one_batch(batches):
        batches = [batches]
    if not isinstance(batches, Iterable) or isinstance(batches, torch.utils.data.TensorDataset):
        kind = type(batches).__name__
        raise InputError("bad_batches", f"Give a DataLoader or a list of batches, not {kind}.")
    count = 0
    for batch in batches:
        inputs, labels = _labelled(module, batch)
        wanted = int(min(len(inputs), limit - count))
        parts = math.ceil(wanted / _LARGEST)
        for n in range(parts):
            part = slice(n * wanted // parts, (n + 1) * wanted // parts)
            yield inputs[part], None if labels is None else labels[part].clone()
        if (count := count + wanted) >= limit:
            break
    if not count:
        raise InputError("too_little_data", "There are no inputs to measure.")


def checked_labels(labels: Tensor, classes: int) -> Tensor:
    if ((labels < 0) | (labels >= classes)).any():
        raise InputError(
            "bad_labels",
            f"The network gives {classes} scores. Give one class from 0 to {classes - 1} for each "
            "input, or give the inputs alone.",
        )
    return labels


def _is_one_batch(given: object) -> bool:
    """A tensor, a dictionary or a pair (inputs, labels), where a list of them was asked for."""
    if isinstance(given, tuple | list) and len(given) == 2 and hasattr(given[1], "ndim"):
        return _classes(given[1]) is not None
    return isinstance(given, Tensor | np.ndarray | Mapping)


def _labelled(module: nn.Module, batch: object) -> tuple[Inputs, Tensor | None]:
    """Inputs alone, or with their classes last."""
    if isinstance(batch, tuple) and batch and isinstance(batch[0], Inputs):  # a History's own
        return batch
    if isinstance(batch, Mapping):
        name = next((each for each in LABEL_NAMES if each in batch), None)
        return Inputs.of(module, batch), _classes(batch[name]) if name else None
    if not isinstance(batch, tuple | list) or not batch:
        return Inputs.of(module, batch), None
    *given, last = batch
    labels = _classes(last) if given else None
    if labels is None:
        whole = Inputs.of(module, batch if given else last)
        # Targets that are no classes, such as masks, would reach forward in one tuple with x.
        is_lumped = (
            len(given) == 1 and isinstance(batch, list) and isinstance(whole.arguments[0], list)
        )
        return Inputs.of(module, given[0]) if is_lumped else whole, None
    inputs = Inputs.of(module, given[0] if len(given) == 1 else tuple(given))
    if inputs.unfilled and inputs.unfilled[0] not in LABEL_NAMES:
        wanted = inputs.unfilled[0].lower()
        if "len" in wanted or "mask" in wanted:  # (tokens, lengths) looks like (inputs, labels)
            return Inputs.of(module, tuple(batch)), None
    if len(labels) != len(inputs):
        raise InputError("bad_labels", f"Give one class for each of the {len(inputs)} inputs.")
    if inputs.unfilled and inputs.unfilled[0] in LABEL_NAMES:
        options = inputs.options | {inputs.unfilled[0]: torch.as_tensor(last)}
        inputs = replace(inputs, options=options)
    return inputs, labels


def _classes(labels: object) -> Tensor | None:
    """(B,), from whole numbers or from one-hot rows. None if these are not labels."""
    try:
        values = torch.as_tensor(labels).detach().cpu()
    except (TypeError, ValueError, RuntimeError):
        return None
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.ndim == 1 and values.long().eq(values).all():
        return values.long()
    is_one_hot = values.ndim == 2 and ((values == 0) | (values == 1)).all()
    return values.long().argmax(dim=1) if is_one_hot and (values.sum(dim=1) == 1).all() else None
