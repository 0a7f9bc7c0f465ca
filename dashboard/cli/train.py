"""``capsule-lab train``."""

import signal
import sys
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from tqdm import tqdm

from capsule_core.data.data_set import DataFolder
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.pen import read_pen_split
from capsule_core.errors import InputError
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.files import locked
from capsule_core.formats.training_notes import Validation
from capsule_core.model.config import PARTS, CapsNetConfig
from capsule_core.model.network import parameter_count
from capsule_core.model.recipe import PARTS_RECIPE, Recipe
from capsule_core.own_network.importing import load_own_rule, names_code
from capsule_core.routing.rule import find_rule
from capsule_core.training.devices import checked_device
from capsule_core.training.trainer import MODEL_FILE, STATE_FILE, Run, check_size
from dashboard.cli import train_poses

_NETWORKS = {"paper": (CapsNetConfig(), Recipe()), "parts": (PARTS, PARTS_RECIPE)}
_SIZES = ("kernel_size", "conv_channels", "primary_types", "primary_dim", "class_dim", "iterations")


def run(arguments: Namespace) -> int:
    if arguments.rule and names_code(arguments.rule):
        arguments.rule = load_own_rule(arguments.rule).name
    find_rule(arguments.rule or "dynamic")  # before any data is fetched
    name = _name(arguments.data) if arguments.data else "mnist"
    unusual = [
        x for x in (arguments.network, arguments.rule) if x not in (None, "paper", "dynamic")
    ]
    out = arguments.out or Path("runs", "-".join([name, *unusual]))
    with locked(out):
        train = train_poses.run if arguments.network == "poses" else _train
        return train(arguments, out)


def _train(arguments: Namespace, out: Path) -> int:
    reuse_large_blocks()
    device = checked_device(arguments.device)
    if not arguments.resume and any((out / name).exists() for name in (MODEL_FILE, STATE_FILE)):
        raise InputError("run_exists", f"{out} holds a run. Add --resume, or choose another --out.")

    pen = read_pen_split(arguments.pen_data) if arguments.pen_data else None
    path, note = arguments.data or mnist_folder(), partial(print, file=sys.stderr)
    folder = DataFolder(path, note, arguments.emnist, arguments.label, tell=note)
    network, recipe = _NETWORKS[arguments.network]
    config = _config(network, arguments, *folder.outline(arguments.image_size))
    check_size(config)  # before the images are resized, which may itself take gigabytes
    ink = True if pen and arguments.ink is None else arguments.ink
    data = folder.training_set(arguments.image_size, ink)
    recipe = replace(recipe, **_given(arguments, "steps", "further_steps", "batch_size", "seed"))
    training = Run(out, data.train, pen, replace(config, ink=data.ink), recipe, device, data.labels)
    if arguments.resume:
        training.resume()
    else:
        training.save_state()  # finds out now whether the folder can be written
    print(_plan(training), flush=True)

    try:
        if not _train_until_interrupted(training):
            training.save_state()
            print(f"Stopped after step {training.step}. Repeat the command with --resume to go on.")
            return 130
        print(f"Kept {_describe(training.best)}", flush=True)
        survey = training.finish(data.test)
    except OSError as error:
        raise OSError(
            f"{error}. The last checkpoint is whole. Once that is put right, repeat the command "
            "with --resume."
        ) from error
    count = int(survey.confusion.sum())
    mistakes = count - int(survey.confusion.trace())
    print(f"{survey.split.capitalize()} error {mistakes / count:.2%} ({mistakes} of {count})")
    print(f"The model is {training.model_path}")
    return 0


def _name(data: Path) -> str:
    return data.stem if data.is_file() else data.resolve().name


def _given(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _config(
    network: CapsNetConfig, arguments: Namespace, size: int, labels: tuple[str, ...]
) -> CapsNetConfig:
    names = arguments.class_names or labels
    if len(names) != len(labels):
        raise InputError(
            "bad_class_names",
            f"The data has {len(labels)} classes ({', '.join(labels)}) and --class-names "
            f"gives {len(names)}. Give one name for each, in that order, with spaces between them.",
        )
    # Two of the paper's kernels do not fit into small images.
    kernel_size = min(network.kernel_size, max(size // 3, 1))
    iterations = network.iterations if find_rule(arguments.rule or network.rule).loops else 1
    sizes: dict[str, Any] = {"kernel_size": kernel_size, "iterations": iterations}
    sizes |= _given(arguments, "rule", *_SIZES)
    return replace(network, image_size=size, class_names=tuple(names), **sizes)


def _plan(training: Run) -> str:
    config = training.model.config
    parameters = parameter_count(training.model)
    return (
        f"{len(training.training):,} images to train on and {len(training.validation):,} to "
        f"validate on: {config.classes} classes, {config.image_size}×{config.image_size}, "
        f"{'handwriting (--ink)' if config.ink else 'plain pictures (--no-ink)'}\n"
        f"{config.primary_capsules:,} primary capsules, {parameters:,} parameters"
    )


def _train_until_interrupted(training: Run) -> bool:
    """Ctrl-C takes effect between steps, where the state is whole. Returns whether it finished."""
    interrupted = Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        # A log file gets a line of progress now and then, not ten a second.
        pause = 0.1 if sys.stderr.isatty() else 30
        steps = training.recipe.total_steps
        with tqdm(total=steps, initial=training.step, unit="step", mininterval=pause) as bar:
            for loss in training.train():
                bar.set_postfix(loss=f"{loss:.4f}", refresh=False)
                bar.update()
                if training.history and training.history[-1].step == training.step:
                    bar.write(_describe(training.history[-1]))
                    sys.stdout.flush()
                if interrupted.is_set():
                    break
    finally:
        signal.signal(signal.SIGINT, previous)
    return training.step == training.recipe.total_steps


def _describe(scores: Validation) -> str:
    pen = "" if scores.pen_error_rate is None else f", pen error {scores.pen_error_rate:.2%}"
    return (
        f"step {scores.step}: validation loss {scores.loss:.4f}, error {scores.error_rate:.2%}{pen}"
        f", reconstruction {scores.reconstruction_error:.1f}"
        f", largest coupling {scores.largest_coupling:.2f}"
    )
