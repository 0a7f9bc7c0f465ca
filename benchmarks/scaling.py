"""The time and peak memory of ``predict`` and ``evaluate`` as their input grows. Linux only."""

import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from PIL import Image

from capsule_core.data.labelled import Labelled
from capsule_core.formats.checkpoint import find_model, load_model, weights_hash
from capsule_core.formats.survey import load_survey

PICTURES, IDX_IMAGES = 200, 3000  # the smaller of each pair of inputs
GROWTH = 10


def write_pictures(folder: Path, data: Labelled) -> None:
    for number, (pixels,) in enumerate(data.pixels):
        Image.fromarray(255 - pixels.numpy()).resize((140, 140)).save(folder / f"{number}.png")


def write_idx(folder: Path, data: Labelled) -> None:
    for name, array in (("images-idx3", data.pixels[:, 0]), ("labels-idx1", data.labels.byte())):
        header = struct.pack(f">HBB{array.ndim}I", 0, 0x08, array.ndim, *array.shape)
        (folder / f"t10k-{name}-ubyte").write_bytes(header + array.numpy().tobytes())


def cost(words: list[str]) -> tuple[float, float]:
    """Seconds and peak megabytes of one command, on one thread."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "dashboard", *words]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def compare(
    words: list[str], write: Callable[[Path, Labelled], None], samples: Labelled, count: int
) -> None:
    for size in (1, count, GROWTH * count):  # one image shows what starting up costs
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder), samples[torch.arange(size) % len(samples)])
            seconds, megabytes = cost([*words, folder])
        print(f"{words[0]:9}{size:7,} images {seconds:6.1f} s {megabytes:6.0f} MB", flush=True)


def main() -> None:
    survey = load_survey(find_model("mnist"), weights_hash(load_model()))
    assert survey
    compare(["predict"], write_pictures, survey.clear, PICTURES)
    compare(["evaluate", "--data"], write_idx, survey.clear, IDX_IMAGES)


if __name__ == "__main__":
    main()
