"""Someone's module is never run itself. A copy is, so nothing needs to be put back afterwards."""

import copy
import random
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from types import CellType, FunctionType, MethodType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from capsule_core.errors import InputError
from capsule_core.fast.convolution import FastConvolutions
from capsule_core.model.network import CapsNet


def unwrapped(module: object) -> nn.Module:
    """Without torch.compile's or DataParallel's wrapper."""
    if not isinstance(module, nn.Module):
        raise InputError("bad_module", f"Give a torch.nn.Module, not {type(module).__name__}.")
    if isinstance(module, nn.DataParallel | nn.parallel.DistributedDataParallel):
        return unwrapped(module.module)
    compiled = dict(module.named_children()).get("_orig_mod")
    return module if compiled is None else unwrapped(compiled)


def working_copy(module: nn.Module, instead: Iterable[tuple[Tensor, Tensor]] = ()) -> nn.Module:
    """In evaluation mode, with weights, buffers and lists of its own.

    ``copy.deepcopy`` would refuse a module that keeps its last result or an open log file, and
    would leave a lambda that calls ``self`` pointing at the original. ``instead`` pairs some of
    its tensors with what the copy has in their place.
    """
    made: nn.Module = _copied(unwrapped(module), {id(old): new for old, new in instead})
    made.eval()
    return made


def without_shortcuts(module: nn.Module) -> nn.Module:
    """A working copy in which any CapsNet of ours forms its votes, as its fast path does not."""
    made = working_copy(module)
    for each in made.modules():
        if isinstance(each, CapsNet):
            each.rule = replace(each.rule, fast=None)
    return made


def named_tensors(module: nn.Module) -> dict[str, Tensor]:
    """Its parameters and buffers, and any tensor that is a plain attribute."""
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


def _copied(value: Any, copies: dict[int, Any]) -> Any:  # noqa: ANN401
    if id(value) in copies:
        return copies[id(value)]
    made: Any = value
    if isinstance(value, torch.jit.ScriptModule | nn.modules.lazy.LazyModuleMixin):
        made = copy.deepcopy(value)
    elif isinstance(value, nn.Module) and unwrapped(value) is not value:
        made = _copied(unwrapped(value), copies)
    elif isinstance(value, nn.Module):
        made = copies[id(value)] = object.__new__(type(value))
        vars(made).update({name: _copied(each, copies) for name, each in vars(value).items()})
    elif isinstance(value, FastConvolutions):  # it caches 115 MB, and is not for two threads
        made = FastConvolutions()
    elif isinstance(value, Tensor):
        made = value.detach().clone()
        made = nn.Parameter(made, False) if isinstance(value, nn.Parameter) else made
    elif isinstance(value, dict | list | deque | set):
        made = copies[id(value)] = copy.copy(value)
        if not isinstance(value, set):
            for key, each in list(value.items() if isinstance(value, dict) else enumerate(value)):
                if (own := _copied(each, copies)) is not each:
                    made[key] = own
    elif type(value) is tuple:
        made = tuple(_copied(each, copies) for each in value)
    elif isinstance(value, MethodType) and isinstance(value.__self__, nn.Module):
        made = MethodType(value.__func__, _copied(value.__self__, copies))
    elif isinstance(value, FunctionType) and hasattr(value, "_torchdynamo_orig_callable"):
        made = _copied(value._torchdynamo_orig_callable, copies)
    elif isinstance(value, FunctionType) and value.__closure__:
        cells = tuple(_cell(each, copies) for each in value.__closure__)
        made = FunctionType(value.__code__, value.__globals__, None, value.__defaults__, cells)
        made.__kwdefaults__ = value.__kwdefaults__
    copies[id(value)] = made
    return made


def _cell(cell: CellType, copies: dict[int, Any]) -> CellType:
    with suppress(ValueError):  # the variable has no value yet
        if isinstance(cell.cell_contents, nn.Module):
            return CellType(_copied(cell.cell_contents, copies))
    return cell


def uncompiled() -> AbstractContextManager[object]:
    """For functions under @torch.compile. Importing the compiler only to stop it takes seconds."""
    return (
        torch.compiler.set_stance("force_eager")
        if "torch._dynamo" in sys.modules
        else nullcontext()
    )


@contextmanager
def same_random_state(loader: object = None) -> Iterator[None]:
    """Python's, NumPy's and torch's, and that of a DataLoader with a generator of its own.

    These are shared by all threads, so a widget's handler must not use this.
    """
    owners = (loader, getattr(loader, "sampler", None))
    generators = (getattr(each, "generator", None) for each in owners)
    own = [(each, each.get_state()) for each in generators if isinstance(each, torch.Generator)]
    python_state, numpy_state = random.getstate(), np.random.get_state()
    gpus = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else ()  # type: ignore[no-untyped-call]
    try:
        with torch.random.fork_rng(devices=gpus):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        for generator, state in own:
            generator.set_state(state)
