"""``capsule-lab train``."""

import signal
from argparse import Namespace
from threading import Event

from tqdm import tqdm

from capsule_core.config import CapsNetConfig
from capsule_core.data.idx import read_split
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.pen import read_pen_split
from capsule_core.errors import InputError
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.training.devices import checked_device
from capsule_core.training.recipe import Recipe
from capsule_core.training.trainer import Run, Validation


def run(arguments: Namespace) -> int:
    reuse_large_blocks()
    device = checked_device(arguments.device)
    chosen = {name: getattr(arguments, name) for name in ("steps", "batch_size", "seed")}
    recipe = Recipe(**{name: value for name, value in chosen.items() if value is not None})
    data = read_split(arguments.data or mnist_folder(), "train")
    pen = read_pen_split(arguments.pen_data) if arguments.pen_data else None
    training = Run(arguments.out, data, pen, CapsNetConfig(), recipe, device)
    if arguments.resume:
        training.resume()
    elif training.state_path.exists() or training.model_path.exists():
        raise InputError(
            "run_exists", f"{arguments.out} holds a run. Add --resume, or choose another --out."
        )
    else:
        training.save_state()  # finds out now whether the folder can be written

    if not _train_until_interrupted(training):
        training.save_state()
        print(f"Stopped after step {training.step}. Repeat the command with --resume to go on.")
        return 130
    print(f"Kept {_describe(training.best)}\nThe model is {training.model_path}")
    return 0


def _train_until_interrupted(training: Run) -> bool:
    """Ctrl-C takes effect between steps, where the state is whole. Returns whether it finished."""
    interrupted = Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        with tqdm(total=training.recipe.steps, initial=training.step, unit="step") as bar:
            for loss in training.train():
                bar.set_postfix(loss=f"{loss:.4f}", refresh=False)
                bar.update()
                if training.history and training.history[-1].step == training.step:
                    bar.write(_describe(training.history[-1]))
                if interrupted.is_set():
                    break
    finally:
        signal.signal(signal.SIGINT, previous)
    return training.step == training.recipe.steps


def _describe(scores: Validation) -> str:
    pen = "" if scores.pen_error_rate is None else f", pen error {scores.pen_error_rate:.2%}"
    return (
        f"step {scores.step}: validation loss {scores.loss:.4f}, error {scores.error_rate:.2%}{pen}"
        f", reconstruction {scores.reconstruction_error:.1f}"
        f", largest coupling {scores.largest_coupling:.2f}"
    )
