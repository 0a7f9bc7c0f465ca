"""What a file of votes or a trace holds, before an example or an order of the axes is chosen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import torch
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.formats.npz import Archive
from capsule_core.model.poses import tracing
from capsule_core.routing.axis_order import Layout, Steps, layouts
from capsule_core.routing.from_arrays import as_tensor, completed
from capsule_core.routing.rule import Iteration, Rule, known_rules
from capsule_core.routing.trace import QUANTITIES, Changes, Trace
from capsule_core.routing.windows import Windows

MAX_NAME = 40  # characters, where a name is shown
MAX_OUTPUTS = 100  # on a page. An axis that is longer is taken for the inputs, if the other is not


@dataclass(frozen=True)
class StoredTrace:
    shape: tuple[int, ...]  # of u_hat
    layouts: list[Layout]  # the likeliest first
    guessed: bool  # whether nothing but their sizes puts the outputs first
    rule: Rule
    batched: dict[str, Any]  # the fields of a Trace that have a batch axis, beyond the routing
    shared: dict[str, Any]  # its other fields

    def trace(
        self, layout: Layout, examples: slice = slice(None), dtype: torch.dtype | None = None
    ) -> Trace:
        def chosen(values: Any) -> Any:  # noqa: ANN401
            if isinstance(values, Tensor) and values.is_floating_point():
                return values[examples].to(dtype or values.dtype, copy=True)
            return values[examples]

        steps = {name: chosen(values) for name, values in layout.steps.items()}
        routing = completed(chosen(layout.u_hat), steps, 3, self.rule)
        batched = {name: chosen(each) for name, each in self.batched.items()}
        return Trace(**vars(routing), **batched, **self.shared)


def format_version(rule: str) -> int:
    """A reader of version 1 would show any other rule's votes as if Procedure 1 had routed them."""
    return 1 if rule in ("dynamic", "none") else 2


def read_stored(archive: Archive) -> StoredTrace:
    version = _setting(archive, "format_version", "biu", 0)  # 0: arrays that a user saved
    rule = _rule(archive) if version else known_rules()["dynamic"]
    if version > format_version(rule.name):
        raise InputError("newer_trace", "The trace was written by a newer Capsule Lab.")
    u_hat = _tensor(archive, "u_hat")
    if u_hat is None:
        names = ", ".join(name[:MAX_NAME] for name in archive.names[:8])
        raise InputError("no_votes", f"The file has no array u_hat, only: {names}.", names=names)
    found = ((name, _tensor(archive, name)) for name in (Iteration._fields if version else "bcsv"))
    steps = {name: Steps(values) for name, values in found if values is not None}
    labels = archive.array("class_names", "USiu")
    readings = layouts(u_hat, steps, None if labels is None else labels.size, exact=version > 0)
    outputs = [layout.u_hat.shape[2] for layout in readings]
    guessed = outputs[0] > MAX_OUTPUTS >= outputs[-1] >= 2
    if guessed:
        readings.reverse()

    class_names = () if labels is None else tuple(map(_text, labels.ravel().tolist()))
    shared = {"class_names": class_names, "given": tuple(x for x in QUANTITIES if x in steps)}
    if not version:  # in someone else's file, any other name may mean anything
        return StoredTrace(tuple(u_hat.shape), readings, guessed, rule, {}, shared)
    batched, origin = _origin(archive, readings[0].u_hat, has_batch_axis=u_hat.ndim == 4)
    return StoredTrace(tuple(u_hat.shape), readings, guessed, rule, batched, shared | origin)


def _origin(
    archive: Archive, u_hat: Tensor, has_batch_axis: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    batch, inputs = u_hat.shape[:2]
    changes = Changes(
        bool(_setting(archive, "untrained", "biu", False)),
        _whole_numbers(archive, "silenced", below=inputs),
        _whole_numbers(archive, "misled", below=inputs),
    )
    shared: dict[str, Any] = {"model": _setting(archive, "model", "U", ""), "changes": changes}
    shared["layer"] = _setting(archive, "layer", "U", "")
    shared["hidden"] = bool(_setting(archive, "hidden", "biu", False))
    shared["answers"] = _setting(archive, "answers", "iu", 1)
    if not 1 <= shared["answers"] <= u_hat.shape[2]:
        _misfit("answers")
    if (given := archive.array("given", "U")) is not None:
        shared["given"] = tuple(name for name in QUANTITIES if name in given.ravel().tolist())

    batched: dict[str, Any] = {}
    for field, name, kinds, rows, axes in (  # rows: of one example; None for any number
        ("images", "image", "fiu", 1, 4),
        ("images", "colour_image", "fiu", 3, 4),
        ("signals", "signal", "fiu", None, 3),
        ("tokens", "tokens", "U", None, 2),
        ("voter_names", "voter_names", "U", inputs, 2),
        ("places", "place", "iu", 2, 2),
        ("u", "u", "fiu", inputs, 3),
        ("wrong_parts", "wrong_parts", "fiu", len(changes.misled), 4),
    ):
        if (array := archive.array(name, kinds)) is None:
            continue
        array = array if has_batch_axis else array[None]
        fits = array.ndim == axes and len(array) == batch and rows in (None, array.shape[1])
        if not fits or not array.size:
            _misfit(name)
        if kinds == "U":
            batched[field] = tuple(map(tuple, array.tolist()))
        else:
            values = as_tensor(name, array)
            batched[field] = values.long() if kinds == "iu" else values

    if sizes := _whole_numbers(archive, "windows", below=2**16):
        if len(sizes) != 4 or 0 in sizes or len(windows := Windows(*sizes)) != inputs:
            _misfit("windows")
        reach = windows.stride * (windows.grid - 1) + windows.size
        if "images" in batched and reach > min(batched["images"].shape[2:]):
            _misfit("windows")
        shared["windows"] = windows
    return batched, shared


def _rule(archive: Archive) -> Rule:
    routed = _setting(archive, "routed", "biu", True)
    name = _setting(archive, "rule", "U", "dynamic" if routed else "none")
    if rule := ({tracing.RULE.name: tracing.RULE} | known_rules()).get(name):
        return rule

    def iterate(_u_hat: Tensor, _iterations: int) -> Iterator[Iteration]:
        shown = name[:MAX_NAME]
        raise InputError(
            "unknown_rule",
            f"The file holds the numbers of the rule {shown!r}, but not its code.",
            name=shown,
        )

    return Rule(name, iterate)


def _text(label: object) -> str:
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def _tensor(archive: Archive, name: str) -> Tensor | None:
    array = archive.array(name, "fiu")
    return None if array is None else as_tensor(name, array)


def _setting(archive: Archive, name: str, kinds: str, default: object) -> Any:  # noqa: ANN401
    array = archive.array(name, kinds)
    if array is not None and array.size != 1:
        _misfit(name)
    return default if array is None else array.item()


def _whole_numbers(archive: Archive, name: str, below: int) -> tuple[int, ...]:
    array = archive.array(name, "iu")
    if array is None:
        return ()
    if array.ndim != 1 or len(array) > below or not all(0 <= n < below for n in array.tolist()):
        _misfit(name)
    return tuple(array.tolist())


def _misfit(name: str) -> NoReturn:
    raise InputError("damaged_trace", f"The trace's {name} does not fit its votes.", name=name)
