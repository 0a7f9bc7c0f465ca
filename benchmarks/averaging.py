"""Does the shipped ``mnist`` gain from averaged weights, or from dropping voters?

    python -m benchmarks.averaging [--data MNIST] [--pen-data FILE] [--steps N] [--out FOLDER]

It trains on from the shipped weights, with and without voter dropout, and averages the weights over
the last half of each run. Only validation images are read. A candidate is better if, on the images
where the two differ, it is right more often than chance would allow (a sign test, at 5%).
With --out, the candidates are saved there.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from scipy import stats
from torch import Tensor
from torch.optim.swa_utils import AveragedModel

from capsule_core import CapsNet, load_model
from capsule_core.checkpoint import save_model
from capsule_core.data.data_set import DataFolder
from capsule_core.data.labelled import Labelled
from capsule_core.data.mnist import mnist_folder
from capsule_core.data.pen import read_pen_split
from capsule_core.fast.memory import reuse_large_blocks
from capsule_core.ink.framing import SIZE
from capsule_core.training.evaluation import read_out
from capsule_core.training.recipe import Recipe
from capsule_core.training.trainer import Run

STEPS = 2000
DROPOUTS = (0.0, 0.2)
# A fifth of the first cycle's rates: enough to move, and not to forget.
RECIPE = Recipe(batch_size=64, seed=1, conv_rate=2e-4, w_rate=2e-3, decoder_rate=6e-4)


def report(name: str, model: CapsNet, validation: Labelled, shipped: Tensor | None) -> Tensor:
    """Print how it does, and return which images it reads rightly."""
    readout = read_out(model, validation)
    right = readout.predictions == validation.labels
    line = (
        f"{name:26}{readout.scores.mistakes:3} mistakes of {len(validation)}, reconstruction "
        f"{readout.scores.reconstruction_error:.1f}, largest c {readout.largest_coupling:.2f}"
    )
    if shipped is not None:
        won, lost = int((right & ~shipped).sum()), int((shipped & ~right).sum())
        chance = stats.binom.sf(won - 1, won + lost, 0.5)
        line += f"; won {won}, lost {lost}, p = {chance:.2f}"
    print(line, flush=True)
    return right


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path)
    parser.add_argument("--pen-data", type=Path)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--out", type=Path)
    given = parser.parse_args()
    reuse_large_blocks()
    data = DataFolder(given.data or mnist_folder(), print).training_set(SIZE, ink=True).train
    pen = read_pen_split(given.pen_data) if given.pen_data else None
    shipped, right = load_model(), None

    for dropout in DROPOUTS:
        recipe = replace(RECIPE, steps=given.steps, voter_dropout=dropout)
        with tempfile.TemporaryDirectory() as unused:
            run = Run(Path(unused), data, pen, shipped.config, recipe)
        if right is None:
            right = report("shipped", shipped, run.validation, None)
        run.model.load_state_dict(shipped.state_dict())
        averaged = AveragedModel(run.model)
        while run.step < recipe.steps:
            run.take_step()
            if 2 * run.step > recipe.steps:
                averaged.update_parameters(run.model)
        assert isinstance(averaged.module, CapsNet)
        for name, model in (("last", run.model), ("averaged", averaged.module)):
            report(f"dropout {dropout}, {name}", model, run.validation, right)
            if given.out:
                given.out.mkdir(parents=True, exist_ok=True)
                save_model(model, given.out / f"{name}-{dropout}.safetensors")


if __name__ == "__main__":
    main()
