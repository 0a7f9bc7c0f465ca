"""Claim 6: capsules are slow, because routing is a loop.

Both sides take their plain paths, in float32, on one thread. The clock is the thread's CPU time (on
Windows, the time that passes) and the candidates take turns within each round, so other work on the
machine touches them alike.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import torch
from torch import Tensor

from capsule_core.experiments.cnn import PoolingNet
from capsule_core.experiments.run_cache import RunCache
from capsule_core.model.config import CapsNetConfig
from capsule_core.model.network import CapsNet

Size = Literal["compact", "full"]
Stage = Literal["convolutions", "votes", "routing"]
STAGES: tuple[Stage, ...] = ("convolutions", "votes", "routing")

_WARM_UP = 2  # rounds, in which PyTorch chooses its kernels and the allocator settles

# Windows counts a thread's time in ticks of 16 ms, which is longer than most of these tasks.
clock = time.perf_counter if sys.platform == "win32" else time.thread_time


@dataclass(frozen=True)
class Timing:
    """Milliseconds for each image: the quartiles over the rounds."""

    low: float
    median: float
    high: float


@dataclass(frozen=True)
class Speed:
    torch_version: str
    instructions: str  # the widest vector instructions that PyTorch uses on this processor
    cnn: Timing
    capsnet: dict[int, Timing]  # by the number of iterations
    iterations: int  # of the networks whose stages were timed
    stages: dict[Size, dict[Stage, Timing]]

    def routing_share(self, size: Size) -> float:
        stages = self.stages[size]
        return stages["routing"].median / sum(each.median for each in stages.values())


def measure(cache: RunCache) -> Speed:
    """The networks are untrained, since their weights do not change the work that they do."""
    plan, singles = cache.plan.timing, cache.plan.singles
    sizes: dict[Size, CapsNetConfig] = {"compact": singles.config, "full": plan.full_size}
    counts = sorted({*plan.iterations, singles.config.iterations})
    with _alone():
        images = _noise(singles.config, plan.batch_size)
        work: dict[object, Callable[[], object]] = {
            "cnn": partial(PoolingNet(singles.config, singles.cnn_channels), images)
        }
        for count in counts:
            work[count] = partial(CapsNet(replace(singles.config, iterations=count)).plain, images)
        for size, config in sizes.items():
            stages = _stages(CapsNet(config), _noise(config, plan.batch_size))
            work |= {(size, stage): task for stage, task in stages.items()}

        times: dict[object, list[float]] = {name: [] for name in work}
        for _ in cache.each("timing", range(_WARM_UP + plan.rounds)):
            for name, task in work.items():
                start = clock()
                task()
                times[name].append(1000 * (clock() - start) / plan.batch_size)

    timings = {name: Timing(*statistics.quantiles(each[_WARM_UP:])) for name, each in times.items()}
    return Speed(
        torch_version=str(torch.__version__),
        instructions=torch.backends.cpu.get_cpu_capability(),
        cnn=timings["cnn"],
        capsnet={count: timings[count] for count in counts},
        iterations=singles.config.iterations,
        stages={size: {stage: timings[size, stage] for stage in STAGES} for size in sizes},
    )


def _noise(config: CapsNetConfig, count: int) -> Tensor:
    return torch.rand(count, 1, config.image_size, config.image_size)


def _stages(network: CapsNet, images: Tensor) -> dict[Stage, Callable[[], object]]:
    """``CapsNet.plain``, cut in three."""

    u = network.encode(images)
    u_hat = network.votes(u)
    return {
        "convolutions": partial(network.encode, images),
        "votes": partial(network.votes, u),
        "routing": lambda: list(network.rule.iterate(u_hat, network.config.iterations)),
    }


@contextmanager
def _alone() -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.no_grad(), torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            yield
    finally:
        torch.set_num_threads(threads)
