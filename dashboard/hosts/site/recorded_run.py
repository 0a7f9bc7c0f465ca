"""A browser cannot train, so the site holds one run of the Train page, made as it is built."""

from pathlib import Path

import torch

from capsule_core.formats.training_notes import Validation
from capsule_core.training.playground import FRAMES, Choices, model_path, next_frame
from dashboard.calls.call import Reply
from dashboard.calls.train import run_numbers
from dashboard.models.library import Model, open_file
from dashboard.models.training_runs import model_name


def recorded_run(folder: Path) -> tuple[Reply, list[Model]]:
    """Its numbers, and its network at each frame. Their files go into the folder."""
    choices, frames, threads = Choices(), list[Validation](), torch.get_num_threads()
    # The app trains on one thread. More would round differently, and give other weights.
    torch.set_num_threads(1)
    try:
        for _ in FRAMES:
            frames.append(next_frame(choices, folder, frames))
    finally:
        torch.set_num_threads(threads)
    models = [open_file(model_name(choices, n), model_path(folder, n)) for n in range(len(frames))]
    return run_numbers(choices, frames) | {"steps": [entry.step for entry in frames]}, models
