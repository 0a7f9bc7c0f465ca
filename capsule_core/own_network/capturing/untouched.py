"""Running someone's module, and leaving it as it was."""

import copy
import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from capsule_core.own_network.capturing.sums import same


@contextmanager
def untouched(module: nn.Module) -> Iterator[dict[int, str]]:
    """In evaluation mode and without gradients. Its state and the random state are put back.

    On leaving, the dictionary names each tensor that the module changed, by its memory's address.
    """
    attributes = [(vars(each), dict(vars(each))) for each in module.modules()]
    # A module keeps its parameters and buffers in dictionaries, and may keep a log in a list.
    containers = [
        (value, copy.copy(value))
        for _, before in attributes
        for value in before.values()
        if isinstance(value, dict | list)
    ]
    tensors = {name: (x, x.data, x.detach().clone()) for name, x in _tensors(module).items()}
    python_state, numpy_state = random.getstate(), np.random.get_state()
    gpus = {x.device for x, _, _ in tensors.values() if x.is_cuda}
    undone: dict[int, str] = {}
    try:
        with torch.random.fork_rng(devices=gpus), torch.no_grad():
            module.eval()
            yield undone
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        after = _tensors(module)
        for name, (tensor, memory, values) in tensors.items():
            if name not in after or not same(after[name], values):
                undone[memory.untyped_storage().data_ptr()] = name
            if not tensor.is_set_to(memory):
                tensor.data = memory
            if not same(memory, values):
                memory.copy_(values)
        for container, content in (*attributes, *containers):
            if isinstance(container, list):
                container[:] = content
            else:
                container.update(content)
                for key in set(container) - set(content):
                    del container[key]


def _tensors(module: nn.Module) -> dict[str, Tensor]:
    plain = {
        f"{path}.{name}".lstrip("."): value
        for path, each in module.named_modules()
        for name, value in vars(each).items()
        if isinstance(value, Tensor)
    }
    every = dict(module.named_parameters()) | dict(module.named_buffers()) | plain
    return {
        name: tensor
        for name, tensor in every.items()
        if not nn.parameter.is_lazy(tensor) and tensor.layout == torch.strided
    }
