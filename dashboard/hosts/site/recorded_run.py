"""A browser cannot train, so the site holds one run of the Train page, made as it is built."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import torch

from capsule_core.formats.training_notes import Validation
from capsule_core.training.playground import FRAMES, Choices, model_path, next_frame
from dashboard.calls.call import Reply
from dashboard.calls.train import run_numbers
from dashboard.models.library import Model, open_file
from dashboard.models.training_runs import model_name


def recorded_run() -> tuple[Reply, list[Model]]:
    """Its numbers, and its network at each frame."""
    choices, frames, models = Choices(), list[Validation](), []
    with tempfile.TemporaryDirectory() as folder, ExitStack() as afterwards:
        # The app trains on one thread. More would round differently, and give other weights.
        afterwards.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)
        for frame in range(len(FRAMES)):
            frames.append(next_frame(choices, Path(folder), frames))
            models.append(open_file(model_name(choices, frame), model_path(Path(folder), frame)))
    return run_numbers(choices, frames) | {"steps": [entry.step for entry in frames]}, models
