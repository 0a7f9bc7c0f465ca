"""``capsule-lab evaluate --model poses``."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import numpy as np
import torch

from capsule_core.data.data_set import DataFolder
from capsule_core.data.files import Split
from capsule_core.data.labelled import Labelled
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.omniglot import Character, read_test_characters
from capsule_core.data.pen import PenDigit, read_pen_split
from capsule_core.errors import InputError
from capsule_core.experiments.scrambling import CUTS, auroc, scramble
from capsule_core.formats.checkpoint import load_poses, weights_hash
from capsule_core.ink.framing import SIZE
from capsule_core.model.config import DIGITS
from capsule_core.model.poses.network import PoseNet
from capsule_core.training import pose_evaluation as measure
from capsule_core.training.pose_evaluation import Share

_SCRAMBLED = 1000  # of the test digits
_TRIALS = 200  # of five taught symbols each

Row = tuple[str, str, Share | float]  # a key for JSON, a title, and the result


def run(arguments: Namespace) -> int:
    if arguments.save or arguments.routing or arguments.device != "cpu":
        message = "--save, --routing and --device do not apply to a network of poses."
        raise InputError("bad_flag", message)
    network = load_poses(arguments.model)
    if not network.keeps_digits:
        raise InputError("no_digits", "This network was taught symbols in place of the digits.")
    # Every file is read first, so that a bad one is met before minutes of measuring.
    pen = read_pen_split(arguments.pen_data).test if arguments.pen_data else []
    characters = read_test_characters(arguments.symbol_data) if arguments.symbol_data else []
    digits = _test_digits(arguments)

    report: dict[str, object] = {"model": weights_hash(network)}
    if not arguments.json:
        print(f"{'Model':<42}{report['model']}")
    for key, title, result in _rows(network, digits, pen, characters):
        report[key] = asdict(result) if isinstance(result, Share) else result
        if not arguments.json:
            shown = result if isinstance(result, Share) else f"{result:.4g}"
            print(f"{title:<42}{shown}", flush=True)
    if arguments.json:
        print(json.dumps(report, indent=2))
    return 0


def _test_digits(arguments: Namespace) -> Labelled:
    warn = partial(print, file=sys.stderr)
    folder = DataFolder(arguments.data or mnist_folder(), warn, arguments.emnist, arguments.label)
    split: Split = "t10k" if "t10k" in folder.splits else "train"
    if split == "train":
        warn(f"{folder.path} has no test split, so all of it counts as test data.")
    return folder.read(split, SIZE, True, DIGITS)


def _rows(
    net: PoseNet, digits: Labelled, pen: list[PenDigit], characters: list[Character]
) -> Iterator[Row]:
    read, angle_error = measure.one_digit(net, digits)
    yield "one_digit", "One digit at any angle", read
    yield "angle_error", "Median error in its angle, in degrees", angle_error
    if len(digits) >= 4:
        found, extra = measure.three_digits(net, digits)
        yield "three_digits", "Three on a sheet, each at its own angle", found
        yield "extra_digit", "Such sheets with an extra digit", extra
        found, whole = measure.numbers(net, digits)
        yield "number_digits", "Digits of a four-digit number", found
        yield "numbers", "Such numbers read whole", whole
        _, whole = measure.numbers(net, digits, iterations=1)
        yield "numbers_unrouted", "The same with one iteration of routing", whole

    images, random = digits[:_SCRAMBLED].images, np.random.default_rng(0)
    intact = measure.presence(net, images)
    for cuts in CUTS:
        scrambled = measure.presence(net, torch.stack([scramble(x, cuts, random) for x in images]))
        title = f"Whole against scrambled {cuts}×{cuts} (AUROC)"
        yield f"scrambled_{cuts}", title, auroc(intact, scrambled)
    if pen:
        yield "pen", "Held-out writers at any angle", measure.pen_digits(net, pen)
        yield (
            "pen_sizes",
            "The same at 0.7 to 2 times the size",
            measure.pen_digits(net, pen, (0.7, 2)),
        )
    if characters:
        for examples, title in ((1, "one example"), (3, "three examples")):
            read = measure.taught_symbols(net, characters, examples, _TRIALS)
            yield f"taught_{examples}", f"Five taught symbols, {title}", read
