"""Choosing where to compute."""

import torch

from capsule_core.errors import InputError


def checked_device(name: str) -> str:
    try:
        torch.zeros(1, device=name).item()
    # A backend that this build of PyTorch lacks raises any of these.
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise InputError("bad_device", f"Device {name!r} cannot be used: {cause}") from error
    return name
