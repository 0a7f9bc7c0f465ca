"""The time of ``diagnose`` in forward passes, and its peak memory as data grows. Linux only."""

import multiprocessing
import resource
import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import torch
from torch import Tensor, nn

import capsule_lab as lab
from benchmarks.network import Forward, in_turn
from capsule_core.training.playground import digits

IMAGES, ROUNDS = 1000, 3
GROWTH = 10
GOAL = 10  # forward passes
_BATCH = 100


def batches(count: int) -> Iterator[tuple[Tensor, Tensor]]:
    data = digits("training")
    for start in range(0, count, _BATCH):
        batch = data[start : min(start + _BATCH, count)]
        yield batch.images, batch.labels


@torch.no_grad()
def forward(path: Forward) -> None:
    for images, _ in batches(IMAGES):
        path(images)


def network(is_taped: bool) -> nn.Module:
    """Inside another module it is captured as anyone's network would be."""
    model = lab.load_model("mnist")
    return nn.Sequential(model) if is_taped else model


def diagnose(module: nn.Module, count: int) -> None:
    lab.diagnose(module, batches(count))


def peak_megabytes(is_taped: bool, count: int) -> float:
    torch.set_num_threads(1)
    diagnose(network(is_taped), count)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def main() -> None:
    names = {False: "mnist", True: "mnist as someone's own module"}
    for is_taped, name in names.items():  # first, since a child starts from its parent's peak
        fewer = min(IMAGES, _BATCH) if is_taped else IMAGES  # capturing takes several times as long
        for count in (fewer, GROWTH * fewer):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                peak = fresh.submit(peak_megabytes, is_taped, count).result()
            print(f"{name}, {count:,} images: {peak:.0f} MB at the peak")

    torch.set_num_threads(1)
    model = network(is_taped=False)
    assert isinstance(model, lab.CapsNet)
    passes = [partial(forward, model.plain), partial(forward, model)]
    diagnoses = [partial(diagnose, network(is_taped), IMAGES) for is_taped in names]
    plain, fast, *taken = map(statistics.median, in_turn([*passes, *diagnoses], ROUNDS))
    for name, seconds in zip(names.values(), taken, strict=True):
        print(
            f"{name}, {IMAGES:,} images: {seconds:.1f} s, or {seconds / plain:.1f} plain forward "
            f"passes ({seconds / fast:.1f} by the fast path); goal {GOAL}, "
            f"{'met' if seconds <= GOAL * plain else 'MISSED'}"
        )


if __name__ == "__main__":
    main()
