"""``capsule-lab train --network poses``."""

import signal
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path
from threading import Event

import torch
from tqdm import tqdm

from capsule_core.data.data_set import DataFolder
from capsule_core.data.holdout import hold_out
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.pen import read_pen_split
from capsule_core.errors import InputError
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.formats.checkpoint import POSES_FILE
from capsule_core.ink.framing import SIZE
from capsule_core.model.config import DIGITS
from capsule_core.model.recipe import Recipe
from capsule_core.training.pose_batches import in_many_pens
from capsule_core.training.pose_evaluation import one_digit
from capsule_core.training.pose_training import STATE_FILE, PoseRecipe, PoseRun

_SAVE_EVERY = 500  # steps
_VALIDATED = 500  # digits, once training ends
_OF_CAPSNETS = (
    *("rule", "class_names", "image_size", "further_steps", "iterations", "kernel_size"),
    *("conv_channels", "primary_types", "primary_dim", "class_dim"),
)


def run(arguments: Namespace, out: Path) -> int:
    for name in _OF_CAPSNETS:
        if getattr(arguments, name) is not None:
            flag = f"--{name.replace('_', '-')}"
            raise InputError("bad_flag", f"{flag} does not apply to --network poses.")
    if arguments.device != "cpu":
        raise InputError("bad_flag", "--network poses trains on the CPU only.")
    if not arguments.resume and (out / STATE_FILE).exists():
        raise InputError("run_exists", f"{out} holds a run. Add --resume, or choose another --out.")
    reuse_large_blocks()
    torch.set_flush_denormal(True)  # the weights of far votes are tiny, which slows a CPU down

    warn = partial(print, file=sys.stderr)
    folder = DataFolder(arguments.data or mnist_folder(), warn, arguments.emnist)
    data = folder.training_set(SIZE, ink=True)
    if tuple(data.labels) != DIGITS:
        raise InputError("not_digits", "--network poses needs data with the classes 0 to 9.")
    digits, validation = hold_out(data.train, Recipe().validation_share)
    pen = in_many_pens(read_pen_split(arguments.pen_data).train) if arguments.pen_data else None
    given = {name: getattr(arguments, name) for name in ("steps", "batch_size", "seed")}
    recipe = PoseRecipe(**{name: value for name, value in given.items() if value is not None})
    training = PoseRun(recipe, digits, pen)
    if arguments.resume:
        training.resume(out)
    training.save(out)  # finds out now whether the folder can be written
    print(f"{len(training.data):,} upright digits to train on", flush=True)

    if not _train_until_interrupted(training, out):
        print(f"Stopped after step {training.step}. Repeat the command with --resume to go on.")
        return 130
    read, _ = one_digit(training.net, validation[:_VALIDATED])
    print(f"Validation digits read at any angle: {read}")
    print(f"The model is {out / POSES_FILE}")
    return 0


def _train_until_interrupted(training: PoseRun, out: Path) -> bool:
    """Ctrl-C takes effect between steps, where the state is whole. Returns whether it finished."""
    interrupted, steps = Event(), training.recipe.steps
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        pause = 0.1 if sys.stderr.isatty() else 30
        with tqdm(total=steps, initial=training.step, unit="step", mininterval=pause) as bar:
            for loss in training.train():
                bar.set_postfix(loss=f"{loss:.4f}", refresh=False)
                bar.update()
                if interrupted.is_set():
                    break
                if training.step % _SAVE_EVERY == 0:
                    training.save(out)
        training.save(out)
    finally:
        signal.signal(signal.SIGINT, previous)
    return training.step == steps
