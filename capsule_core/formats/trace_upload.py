"""Opening a file of votes or a trace for a page, which shows one example of a limited size."""

from dataclasses import dataclass, replace

import torch

from capsule_core.errors import InputError, file_too_large
from capsule_core.formats.npz import Archive, too_large
from capsule_core.formats.stored_trace import MAX_NAME, MAX_OUTPUTS, read_stored
from capsule_core.routing.axis_order import Layout, bad_votes_shape
from capsule_core.routing.trace import QUANTITIES, Trace

MAX_FILE_BYTES = 16_000_000
MAX_UNPACKED_BYTES = 64_000_000
# The limits below are on one example.
MAX_VALUES = 2_000_000
MAX_PAIRS = 200_000  # inputs × outputs
MAX_DIMENSIONS = 256
MAX_ITERATIONS = 100
MAX_MAGNITUDE = 1e6  # keeps ‖s‖² far inside float32
# A page checks a whole file unless the b, c, s and v of its examples hold more numbers than this.
MAX_CHECKED = 8_000_000


@dataclass(frozen=True)
class Upload:
    trace: Trace  # one example, in float32
    whole: Trace | None  # every example, as load_trace gives them, if there is a check to make
    examples: int
    shape: tuple[int, ...]  # of u_hat, as stored
    swapped: bool  # whether the outputs were taken to come first
    can_swap: bool


def read_upload(content: bytes, example: int = 0, swap_axes: bool = False) -> Upload:
    """``swap_axes`` exchanges inputs and outputs in our reading, where the file allows both."""
    if len(content) > MAX_FILE_BYTES:
        raise file_too_large(MAX_FILE_BYTES)
    stored = read_stored(Archive(content, MAX_UNPACKED_BYTES))
    if refusal := _past_a_limit(stored.layouts[0], stored.shape):
        raise refusal
    can_swap = len(stored.layouts) > 1 and not _past_a_limit(stored.layouts[1], stored.shape)
    layout = stored.layouts[1 if swap_axes and can_swap else 0]

    examples = len(layout.u_hat)
    if not 0 <= example < examples:
        raise InputError("no_example", f"The file holds {examples} examples.", examples=examples)
    if not (layout.u_hat[example].double().abs() <= MAX_MAGNITUDE).all():  # NaN fails this too
        raise InputError(
            "votes_not_finite",
            f"u_hat holds NaN, infinity or values beyond ±{MAX_MAGNITUDE:.0f}.",
            limit=int(MAX_MAGNITUDE),
        )
    trace = stored.trace(layout, slice(example, example + 1), torch.float32)
    trace = replace(trace, class_names=tuple(name[:MAX_NAME] for name in trace.class_names))
    steps = sum(getattr(trace, name).numel() for name in QUANTITIES)
    whole = stored.trace(layout) if trace.given and examples * steps <= MAX_CHECKED else None
    return Upload(trace, whole, examples, stored.shape, layout.outputs_first, can_swap)


def _past_a_limit(layout: Layout, stored_shape: tuple[int, ...]) -> InputError | None:
    _, inputs, outputs, dimensions = layout.u_hat.shape
    shape = " × ".join(map(str, stored_shape))
    if outputs < 2:
        return bad_votes_shape(shape)
    if inputs * outputs * dimensions > MAX_VALUES:
        return too_large("u_hat", inputs * outputs * dimensions, layout.u_hat.itemsize, MAX_VALUES)
    if inputs * outputs > MAX_PAIRS or outputs > MAX_OUTPUTS or dimensions > MAX_DIMENSIONS:
        return InputError(
            "votes_too_many",
            f"u_hat is {shape}. The limits are {MAX_OUTPUTS} outputs, {MAX_DIMENSIONS} dimensions "
            f"and {MAX_PAIRS} pairs of an input and an output.",
            shape=shape,
            outputs=MAX_OUTPUTS,
            dimensions=MAX_DIMENSIONS,
            pairs=MAX_PAIRS,
        )
    count = max((values.shape[1] for values in layout.steps.values()), default=0)
    limit = min(MAX_ITERATIONS, MAX_VALUES // (inputs * outputs))
    if count > limit:
        return InputError(
            "steps_too_many",
            f"The file holds {count} iterations, and the limit for these votes is {limit}.",
            count=count,
            limit=limit,
        )
    return None
