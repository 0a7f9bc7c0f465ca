"""``capsule-lab evaluate``."""

import json
from argparse import Namespace
from dataclasses import asdict

from capsule_core.checkpoint import find_model, load_model, weights_hash
from capsule_core.data.holdout import hold_out
from capsule_core.data.idx import read_split
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.pen import read_pen_split, rendered
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.survey import make_survey, save_survey
from capsule_core.training.devices import checked_device
from capsule_core.training.evaluation import Scores, evaluate, median_largest_coupling


def run(arguments: Namespace) -> int:
    reuse_large_blocks()
    model = load_model(arguments.model).to(checked_device(arguments.device))
    data = read_split(arguments.data or mnist_folder(), "t10k")
    strokes = rendered(read_pen_split(arguments.pen_data).test) if arguments.pen_data else None
    test = evaluate(model, data)
    pen = evaluate(model, strokes) if strokes else None
    coupling = median_largest_coupling(model, data)
    if arguments.save:
        _, validation = hold_out(read_split(arguments.data or mnist_folder(), "train"), 1 / 12)
        save_survey(make_survey(model, validation, data), find_model(arguments.model))

    if arguments.json:
        report = {
            "model": weights_hash(model),
            "test": asdict(test),
            "pen": asdict(pen) if pen else None,
            "median_largest_coupling": coupling,
        }
        print(json.dumps(report, indent=2))
        return 0
    print(f"Model                        {weights_hash(model)}")
    print(f"Test error                   {_error(test)}")
    print(f"Reconstruction error         {test.reconstruction_error:.2f}")
    print(f"Median largest coupling      {coupling:.3f}")
    if pen:
        print(f"Error on held-out writers    {_error(pen)}")
    return 0


def _error(scores: Scores) -> str:
    return f"{scores.error_rate:.2%} ({scores.mistakes} of {scores.count})"
