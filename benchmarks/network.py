"""The fast path against the plain one, interleaved, on one thread."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from capsule_core import CapsNet, load_model, total_loss
from capsule_core.fast.memory import reuse_large_blocks

Forward = Callable[[Tensor], Tensor]


def infer(path: Forward, images: Tensor) -> None:
    with torch.no_grad():
        path(images)


def learn(model: CapsNet, optimiser: torch.optim.Optimizer, path: Forward, images: Tensor) -> None:
    labels = torch.arange(len(images)) % 10
    v = path(images)
    optimiser.zero_grad()
    torch.autograd.backward(total_loss(v, labels, model.decode(v, labels), images))
    optimiser.step()


def compare(name: str, work: Callable[[Forward, Tensor], None], model: CapsNet, count: int) -> None:
    images = torch.rand(count, 1, 28, 28)
    times: list[list[float]] = [[], []]
    for _ in range(41 if count == 1 else 6):
        for path, taken in zip((model.plain, model.forward), times, strict=True):
            start = time.perf_counter()
            work(path, images)
            taken.append(1000 * (time.perf_counter() - start))
    plain, fast = (statistics.median(taken[1:]) for taken in times)  # the first warms up
    print(f"{name:28} plain {plain:7.1f} ms   fast {fast:7.1f} ms   {plain / fast:.1f} times")


def main() -> None:
    torch.set_num_threads(1)
    reuse_large_blocks()
    model = load_model()
    compare("One image", infer, model, 1)
    compare("A batch of 128", infer, model, 128)
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-6, fused=True)
    compare("A training step, batch 128", partial(learn, model, optimiser), model, 128)


if __name__ == "__main__":
    main()
