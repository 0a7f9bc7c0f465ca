"""The last stage of the shipped ``mnist``: a short, gentle cycle, kept only if it helps.

    python -m scripts.fine_tune MODEL OUT [--data MNIST] [--pen-data FILE]

It trains on from MODEL, with and without voter dropout, and also averages the weights over the last
half of each run. Only validation images judge the four candidates. One is better than MODEL if, on
the images where the two differ, it is right more often than chance would allow (a sign test). Of
those, the one with the lowest loss becomes OUT/model.safetensors.
"""

import argparse
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from scipy import stats
from torch import Tensor
from torch.optim.swa_utils import AveragedModel

from capsule_core import CapsNet, load_model
from capsule_core.data.data_set import DataFolder
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.pen import read_pen_split
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.formats.checkpoint import read_notes, replace_notes, save_model
from capsule_core.formats.training_notes import FineTuning
from capsule_core.ink.framing import SIZE
from capsule_core.model.recipe import Recipe
from capsule_core.training.evaluation import evaluate, read_out
from capsule_core.training.trainer import MODEL_FILE, Run

DROPOUTS = (0.0, 0.2)
# A fifth of the first cycle's rates: enough to move, and not to forget.
RECIPE = Recipe(steps=2000, batch_size=64, seed=1, conv_rate=2e-4, w_rate=2e-3, decoder_rate=6e-4)
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Candidate:
    path: Path
    loss: float
    chance: float  # of so clear a lead over the start, if it were no better


def sign_test(right: Tensor, right_before: Tensor) -> tuple[int, int, float]:
    """The images won, the images lost, and the chance of winning as many by tossing a coin."""
    won, lost = int((right & ~right_before).sum()), int((right_before & ~right).sum())
    return won, lost, float(stats.binom.sf(won - 1, won + lost, 0.5))


def choose(candidates: list[Candidate]) -> Candidate | None:
    better = [each for each in candidates if each.chance < SIGNIFICANCE]
    return min(better, key=lambda each: each.loss, default=None)


def train(run: Run, start: CapsNet) -> Iterator[tuple[bool, CapsNet]]:
    """The last weights and then the averaged ones, each with whether it is averaged."""
    run.model.load_state_dict(start.state_dict())
    averaged = AveragedModel(run.model)
    while run.step < run.recipe.steps:
        run.take_step()
        if 2 * run.step > run.recipe.steps:
            averaged.update_parameters(run.model)
    assert isinstance(averaged.module, CapsNet)
    yield from ((False, run.model), (True, averaged.module))


def judge(path: Path, averaged: bool, run: Run, start: str, right_before: Tensor) -> Candidate:
    """Measure a candidate as it was saved, and add the result to the start's notes."""
    model, notes = load_model(path), read_notes(start)
    readout = read_out(model, run.validation)
    pen = evaluate(model, run.pen_validation) if run.pen_validation else None
    step = max((each.step for each in notes.history), default=0) + run.recipe.steps
    scores = readout.as_validation(step, run.recipe.alpha, pen)
    tuning, history = FineTuning(run.recipe, averaged), (*notes.history, scores)
    replace_notes(path, replace(notes, history=history, keeps_last=True, fine_tuning=tuning))
    won, lost, chance = sign_test(readout.predictions == run.validation.labels, right_before)
    print(
        f"{path.stem}: {readout.scores.mistakes} mistakes, loss {scores.loss:.5f}; "
        f"won {won}, lost {lost}, p = {chance:.3f}",
        flush=True,
    )
    return Candidate(path, scores.loss, chance)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--pen-data", type=Path)
    given = parser.parse_args()
    if given.out.exists():
        parser.error(f"{given.out} exists already")
    reuse_large_blocks()
    data = DataFolder(given.data or mnist_folder(), print).training_set(SIZE, ink=True).train
    pen = read_pen_split(given.pen_data) if given.pen_data else None
    start = load_model(given.model)
    runs = [
        Run(given.out, data, pen, start.config, replace(RECIPE, voter_dropout=share))
        for share in DROPOUTS
    ]
    before = read_out(start, runs[0].validation)
    right = before.predictions == runs[0].validation.labels
    loss = before.as_validation(0, RECIPE.alpha).loss
    print(f"start: {before.scores.mistakes} mistakes of {len(right)}, loss {loss:.5f}", flush=True)

    given.out.mkdir(parents=True)
    candidates = []
    for run in runs:
        for averaged, model in train(run, start):
            name = f"dropout-{run.recipe.voter_dropout:g}-{'averaged' if averaged else 'last'}"
            save_model(model, path := given.out / f"{name}.safetensors")
            candidates.append(judge(path, averaged, run, given.model, right))
    if chosen := choose(candidates):
        shutil.copyfile(chosen.path, given.out / MODEL_FILE)
    print(f"Kept {chosen.path.stem}." if chosen else "None is clearly better than the start.")


if __name__ == "__main__":
    main()
