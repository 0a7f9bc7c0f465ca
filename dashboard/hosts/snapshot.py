"""A module as it was at one moment, with its weights waiting in a temporary file.

Jupyter keeps every widget until the kernel stops, and does not say when one is no longer shown. A
widget that held its network in memory would so hold it for good.
"""

import hashlib
import tempfile
import weakref
from threading import Lock

import safetensors.torch
from torch import nn

from capsule_core.own_network.copying import named_tensors, working_copy


class _File:
    def __init__(self, content: bytes) -> None:
        self._file, self._lock = tempfile.TemporaryFile(), Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._file.write(content)

    def read(self) -> bytes:
        with self._lock:
            self._file.seek(0)
            return self._file.read()


_files = weakref.WeakValueDictionary[bytes, _File]()  # the same weights are written once


class Snapshot:
    def __init__(self, module: nn.Module) -> None:
        self._hollow = working_copy(module)
        tensors = named_tensors(self._hollow)
        own = {name: each.cpu().contiguous().clone() for name, each in tensors.items()}
        content = safetensors.torch.save(own)
        digest = hashlib.sha256(content).digest()
        self._file = _files[digest] = _files.get(digest) or _File(content)
        for each in tensors.values():
            each.data = each.new_empty(0)

    def module(self) -> nn.Module:
        """A new copy, in evaluation mode."""
        made, saved = working_copy(self._hollow), safetensors.torch.load(self._file.read())
        for name, each in named_tensors(made).items():
            each.data = saved[name].to(each.device)
        return made
