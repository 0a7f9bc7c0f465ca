"""A module as it was at one moment, with its weights waiting in a temporary file.

Jupyter keeps every widget until the kernel stops, and does not say when one is no longer shown. A
widget that held its network in memory would so hold it for good.
"""

import hashlib
import mmap
import tempfile
import weakref
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from capsule_core.own_network.copying import named_tensors, working_copy

_ALIGNMENT = 64  # bytes, as PyTorch aligns its own tensors


class _File:
    def __init__(self, parts: Sequence[memoryview]) -> None:
        self._file, self._places = tempfile.TemporaryFile(), list[slice]()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for part in parts:
            self._places.append(slice(self._file.tell(), self._file.tell() + len(part)))
            self._file.writelines([part, bytes(_ALIGNMENT - len(part) % _ALIGNMENT)])
        self._file.flush()

    def parts(self) -> list[Tensor]:
        """Mapped, since the allocator does not give memory of these sizes back to the system."""
        if not self._places:
            return []
        mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_COPY)
        return [torch.frombuffer(mapped, dtype=torch.uint8)[place] for place in self._places]


_files = weakref.WeakValueDictionary[bytes, _File]()  # the same weights are written once


class Snapshot:
    def __init__(self, module: nn.Module) -> None:
        tensors = [*{id(x): x for x in named_tensors(module).values() if x.numel()}.values()]
        self._shapes = [each.shape for each in tensors]
        self._stubs = [_as(each, each.new_empty(0)) for each in tensors]
        self._hollow = working_copy(module, zip(tensors, self._stubs, strict=True))
        parts = [
            x.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy().data for x in tensors
        ]
        digest = b"".join(hashlib.sha256(part).digest() for part in parts)
        self._file = _files[digest] = _files.get(digest) or _File(parts)

    def module(self) -> nn.Module:
        """A new copy, in evaluation mode."""
        saved = zip(self._stubs, self._shapes, self._file.parts(), strict=True)
        filled = [
            (stub, _as(stub, part.view(stub.dtype).view(shape).to(stub.device)))
            for stub, shape, part in saved
        ]
        return working_copy(self._hollow, filled)


def _as(original: Tensor, values: Tensor) -> Tensor:
    return nn.Parameter(values, False) if isinstance(original, nn.Parameter) else values
