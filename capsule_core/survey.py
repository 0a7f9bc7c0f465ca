"""What a model does on real data, kept in a small file beside its weights.

The app reads its sample images, its confusion matrix and its pose statistics from here, so that it
needs no data set at run time.
"""

from dataclasses import dataclass

from torch import Tensor

from capsule_core.data.labelled import Labelled


@dataclass(frozen=True)
class Survey:
    model: str  # the hash of the weights that were measured
    split: str  # "test", or "validation" for data that has no test split
    confusion: Tensor  # (J, J) int64, true class by predicted class
    reconstruction_error: float
    largest_coupling: float  # the median image's, in the last iteration
    clear: Labelled  # the first few images of each class
    hard: Labelled  # the images whose two longest capsules are closest in length
    mistakes: Labelled  # a few from each cell of the confusion matrix
    mistaken_for: Tensor  # (len(mistakes),) int64
    poses: Tensor  # (N, D) float32: the true class's capsule, for validation images
    pose_labels: Tensor  # (N,) int64
