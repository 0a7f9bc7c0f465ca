"""From someone's arrays to a whole routing: Procedure 1 supplies what they left out."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.routing.axis_order import Steps
from capsule_core.routing.route import Routing, route
from capsule_core.routing.rule import RECORDED, Iteration, Rule
from capsule_core.routing.squash import squash

Numbers = Tensor | ArrayLike


def as_tensor(name: str, numbers: object) -> Tensor:
    """A copy on the CPU. Floating-point numbers keep their type, and so every bit."""
    if isinstance(numbers, list | tuple) and any(isinstance(each, Tensor) for each in numbers):
        numbers = _stacked(name, [as_tensor(name, each) for each in numbers])
    if not isinstance(numbers, Tensor):
        try:
            array = np.asarray(numbers)
        except (ValueError, TypeError, RuntimeError) as error:
            raise _ragged(name) from error
        if array.dtype.kind not in "fiu":
            raise _wrong_type(name, array.dtype.name)
        width = min(array.itemsize, 8) if array.dtype.kind == "f" else 8
        numbers = torch.from_numpy(array.astype(f"f{width}", order="C"))
    elif numbers.is_complex() or numbers.dtype == torch.bool:
        raise _wrong_type(name, str(numbers.dtype))
    else:
        numbers = numbers.detach().to("cpu", copy=True)
    return numbers if numbers.is_floating_point() else numbers.double()


def as_steps(name: str, numbers: object) -> Steps:
    """An array, or a list that holds an array for each iteration."""
    if isinstance(numbers, list | tuple) and numbers and hasattr(numbers[0], "shape"):
        return Steps(_stacked(name, [as_tensor(name, each) for each in numbers]), listed=True)
    return Steps(as_tensor(name, numbers))


def _stacked(name: str, parts: list[Tensor]) -> Tensor:
    try:  # b often starts without a batch axis, and gains one from the first update
        return torch.stack(list(torch.broadcast_tensors(*parts)))  # type: ignore[no-untyped-call]
    except RuntimeError as error:
        raise _ragged(name) from error


def _ragged(name: str) -> InputError:
    return InputError("bad_arrays", f"The parts of {name} must be arrays of one shape.")


def _wrong_type(name: str, kind: str) -> InputError:
    return InputError("votes_type", f"{name} cannot be of type {kind}.", name=name, type=kind)


def completed(u_hat: Tensor, given: Mapping[str, Tensor], iterations: int, rule: Rule) -> Routing:
    """Each missing quantity follows from the ones before it, whether those are right or wrong."""
    dtype = reduce(torch.promote_types, (x.dtype for x in (u_hat, *given.values())), torch.float32)
    votes = u_hat.to(dtype)
    if not given:
        return replace(route(votes, iterations, rule), u_hat=u_hat.contiguous())
    quantities = dict(given)
    if missing := [name for name in RECORDED if name not in given]:
        steps = _procedure(votes, {name: x.to(dtype) for name, x in given.items()}, rule)
        for name in missing:
            quantities[name] = torch.stack([getattr(step, name) for step in steps], dim=1)
    packed = {name: each.contiguous() for name, each in quantities.items()}
    return Routing(u_hat.contiguous(), **packed, rule=rule)


def _procedure(u_hat: Tensor, given: Mapping[str, Tensor], rule: Rule) -> list[Iteration]:
    steps = []
    b = _starting_logits(given["c"][:, 0]) if "c" in given else u_hat.new_zeros(u_hat.shape[:3])
    for t in range(next(iter(given.values())).shape[1]):
        own = {name: values[:, t] for name, values in given.items()}
        b = own.get("b", b)
        c = own.get("c", b.softmax(dim=-1))  # line 4
        s = own.get("s", torch.einsum("bij,bijd->bjd", c, u_hat))  # line 5
        v = own.get("v", squash(s))  # line 6
        agreement = torch.einsum("bijd,bjd->bij", u_hat, v)
        steps.append(Iteration(b, c, s, v, agreement))
        if rule.name != "none":
            b = b + agreement  # line 7
    return steps


def _starting_logits(c: Tensor) -> Tensor:
    """Zero, as on line 2, unless the first couplings show that b started somewhere else."""
    are_shares = (c >= 0).all() & ((c.sum(dim=-1) - 1).abs() < 0.05).all()
    logits = c.clamp(min=torch.finfo(c.dtype).tiny).log()
    logits = logits - logits.amax(dim=-1, keepdim=True)  # a softmax ignores what a row shares
    return torch.where(are_shares, logits, torch.zeros_like(c))  # an `if` could not be exported
