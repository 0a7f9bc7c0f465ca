"""The fast path against the baseline, and both against the machine's peak, on one thread."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Self

import torch
from torch import Tensor
from torch.utils.flop_counter import FlopCounterMode
from torch.utils.module_tracker import ModuleTracker

from benchmarks.baseline import baseline
from capsule_core import CapsNet, load_model, total_loss
from capsule_core.fast.convolution import ONEDNN_LINEAR
from capsule_core.fast.memory import reuse_large_blocks

Forward = Callable[[Tensor], Tensor]
Work = Callable[[], object]

BATCH = 128
ROUNDS = (200, 9, 9)  # for one image, a batch and a training step
_SIDE = 1024  # of the square matrices that measure the peak


def infer(path: Forward, images: Tensor) -> None:
    with torch.no_grad():
        path(images)


def learn(model: CapsNet, optimiser: torch.optim.Optimizer, path: Forward, images: Tensor) -> None:
    labels = torch.arange(len(images)) % 10
    v = path(images)
    optimiser.zero_grad()
    torch.autograd.backward(total_loss(v, labels, model.decode(v, labels), images))
    optimiser.step()


def peak() -> float:
    """Multiply-adds a second: the best large product by either of PyTorch's two libraries."""
    square = torch.rand(_SIDE, _SIDE)
    products: list[Work] = [partial(torch.mm, square, square)]
    if ONEDNN_LINEAR:
        products.append(partial(ONEDNN_LINEAR, square, square, None, "none", [], ""))
    return _SIDE**3 / min(map(min, in_turn(products, rounds=30)))


class _NoHooks(ModuleTracker):
    """The counter's own tracker hooks every module, and a hooked layer leaves the fast path."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def multiply_adds(work: Work) -> float:
    """In matrix products and convolutions, as PyTorch counts them."""
    rules = {ONEDNN_LINEAR: _linear_operations}
    counter = FlopCounterMode(display=False, custom_mapping=rules)
    counter.mod_tracker = _NoHooks()
    with counter:
        work()
    return float(counter.get_total_flops()) / 2


def _linear_operations(rows: torch.Size, weight: torch.Size, *_: object, **__: object) -> int:
    return 2 * rows.numel() * weight[0]


def in_turn(works: list[Work], rounds: int) -> list[list[float]]:
    """The seconds that each took in each round, after one round to warm up."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(1 + rounds):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [taken[1:] for taken in times]


def compare(name: str, works: list[Work], rounds: int, goal: float, best: float) -> None:
    times = in_turn(works, rounds)
    ratio = statistics.median(slow / fast for slow, fast in zip(*times, strict=True))
    print(f"{name}: {ratio:.2f} times as fast; goal {goal}, {'met' if ratio >= goal else 'MISSED'}")
    for path, work, taken in zip(("baseline", "fast"), works, times, strict=True):
        seconds, count = statistics.median(taken), multiply_adds(work)
        print(
            f"  {path:8} {1000 * seconds:7.1f} ms {count / 1e6:7.0f}M multiply-adds"
            f" {count / seconds / best:4.0%} of the peak"
        )


def main() -> None:
    torch.set_num_threads(1)
    reuse_large_blocks()
    model, best = load_model(), peak()
    paths: list[Forward] = [partial(baseline, model), model]
    images = torch.rand(BATCH, 1, 28, 28)
    with torch.no_grad():
        apart = max((paths[0](x) - model(x)).abs().max() for x in (images[:1], images))
    print(f"Peak {best / 1e9:.1f}G multiply-adds a second. The outputs differ by {apart:.1e}.")

    compare("One image", [partial(infer, path, images[:1]) for path in paths], ROUNDS[0], 1.5, best)
    compare(
        f"A batch of {BATCH}", [partial(infer, path, images) for path in paths], ROUNDS[1], 3, best
    )
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-6, fused=True)
    steps: list[Work] = [partial(learn, model, optimiser, path, images) for path in paths]
    compare(f"A training step, batch {BATCH}", steps, ROUNDS[2], 4, best)


if __name__ == "__main__":
    main()
