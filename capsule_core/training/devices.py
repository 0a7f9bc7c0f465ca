"""Choosing where to compute, on how many threads, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import joblib
import torch

from capsule_core.errors import InputError

_OUT_OF_MEMORY = ("DefaultCPUAllocator", "bad_alloc")
_BFLOAT16_INSTRUCTIONS = ("avx512_bf16", "amx_bf16", "bf16")  # the last is Arm's


def checked_device(name: str) -> str:
    try:
        torch.zeros(1, device=name).item()
    # A backend that this build of PyTorch lacks raises any of these.
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise InputError("bad_device", f"Device {name!r} cannot be used: {cause}") from error
    return name


@contextmanager
def memory_errors_explained() -> Iterator[None]:
    """Turn running out of memory into an InputError. No fixed limit could foresee it."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # On a CPU, PyTorch raises a plain RuntimeError, which only its words tell from others.
        is_memory = isinstance(error, MemoryError | torch.OutOfMemoryError)
        if not is_memory and not any(words in str(error) for words in _OUT_OF_MEMORY):
            raise
        raise InputError(
            "out_of_memory",
            "There is not enough memory for this. To train in less, choose a smaller "
            "--image-size, --batch-size or --conv-channels.",
        ) from error


def usable_cores() -> int:
    """The cores that this process may use, given its affinity and its container's limit."""
    return int(joblib.cpu_count())


def limit_threads() -> None:
    """PyTorch counts the host's cores, and in a container its threads would wait for each other."""
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))


def precision() -> torch.dtype:
    """The convolutions' type in training. bfloat16 halves their time, where a processor has it.

    oneDNN also accepts bfloat16 on other AVX-512 processors, but there it only emulates it.
    """
    capabilities = torch.cpu.get_capabilities()
    is_native = any(capabilities.get(name) for name in _BFLOAT16_INSTRUCTIONS)
    has_kernels = torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
    return torch.bfloat16 if is_native and has_kernels else torch.float32
