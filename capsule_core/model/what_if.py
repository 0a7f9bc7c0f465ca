"""Routing again with something changed. Each result is a trace that says what was changed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from capsule_core.model.config import CapsNetConfig
from capsule_core.model.network import CapsNet
from capsule_core.routing.route import route
from capsule_core.routing.rule import Rule
from capsule_core.routing.trace import Trace


def rerouted(trace: Trace, iterations: int | None = None, rule: str | Rule | None = None) -> Trace:
    """The same votes, routed afresh; by default as often and by the same rule."""
    routing = route(trace.u_hat, iterations or trace.iterations, rule or trace.rule)
    return replace(trace, **vars(routing), given=())


def silenced(trace: Trace, voters: Iterable[int]) -> Trace:
    """With these voters' votes set to zero."""
    silent = tuple(sorted({*trace.changes.silenced, *voters}))
    u_hat = trace.u_hat.clone()
    u_hat[:, list(silent)] = 0
    return rerouted(replace(trace, u_hat=u_hat, changes=replace(trace.changes, silenced=silent)))


@torch.no_grad()
def misled(model: CapsNet, trace: Trace, voters: Sequence[int], parts: Tensor) -> Trace:
    """With each of n voters shown its own wrong part, (B, n, size, size), by the trace's model.

    The image stays as it is. Windows overlap, so painting over it would mislead the neighbours too.
    """
    assert trace.u is not None
    by_type = torch.unflatten(model.encode(parts.flatten(0, 1)[:, None]), 0, parts.shape[:2])
    u = trace.u.clone()
    for n, voter in enumerate(voters):
        u[:, voter] = by_type[:, n, model.windows.place(voter).type]
    changes = replace(trace.changes, misled=tuple(voters))
    changed = replace(trace, u=u, u_hat=model.votes(u), wrong_parts=parts, changes=changes)
    return silenced(changed, changes.silenced)


def untrained(config: CapsNetConfig) -> CapsNet:
    """The same network with random weights, the same ones each time."""
    with _OwnDraws():
        return CapsNet(config).eval().requires_grad_(False)


class _OwnDraws(TorchFunctionMode):
    """Seeding torch's own generator would disturb a thread that is training beside a widget."""

    def __init__(self) -> None:
        super().__init__()
        self._generator = torch.Generator().manual_seed(0)

    def __torch_function__(
        self,
        func: Callable[..., object],
        types: object,
        args: tuple[object, ...] = (),
        kwargs: dict[str, object] | None = None,
    ) -> object:
        own = {"generator": self._generator} if "generator" in (kwargs or {}) else {}
        return func(*args, **((kwargs or {}) | own))
