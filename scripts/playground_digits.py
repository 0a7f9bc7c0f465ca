"""Makes assets/playground.npz, the part of MNIST on which the Train page trains.

python -m scripts.playground_digits [MNIST's folder]
"""

import sys
from pathlib import Path

import numpy as np

from capsule_core.data.data_set import DataFolder
from capsule_core.data.holdout import hold_out
from capsule_core.data.mnist import mnist_folder
from capsule_core.experiments.job import subset
from capsule_core.ink.framing import SIZE
from capsule_core.model.recipe import Recipe
from capsule_core.training.playground import HELD_OUT, MOST_IMAGES, digits_path

CREDIT = "From MNIST's training file, by Yann LeCun and Corinna Cortes, CC BY-SA 3.0."


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else mnist_folder()
    mnist = DataFolder(folder, print).training_set(SIZE, ink=True).train
    training, validation = hold_out(mnist, Recipe.validation_share)
    training, validation = subset(training, MOST_IMAGES, 0), subset(validation, HELD_OUT, 0)
    np.savez_compressed(
        digits_path(),
        credit=CREDIT,
        training_pixels=training.pixels.numpy(),
        training_labels=training.labels.byte().numpy(),
        held_out_pixels=validation.pixels.numpy(),
        held_out_labels=validation.labels.byte().numpy(),
    )
    print(f"Wrote {digits_path()}: {digits_path().stat().st_size / 10**6:.2f} MB")


if __name__ == "__main__":
    main()
