"""What a model does on real data, kept in a small file beside its weights.

The app reads its sample images, its confusion matrix and its pose statistics from here, so that it
needs no data set at run time.
"""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from capsule_core.data.labelled import Labelled
from capsule_core.errors import InputError
from capsule_core.files import DAMAGED_NPZ, write_atomically
from capsule_core.formats.npz import Archive

FORMAT_VERSION = 2  # 1 lacked half_support_voters and routing_changes_winner

_LARGEST_UNPACKED = 2**29  # bytes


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
    # As in VoteScores. None in a file of version 1.
    half_support_voters: int | None = None
    routing_changes_winner: float | None = None
    # The greatest length of each primary capsule, over so many images. None in an older file.
    longest_voters: Tensor | None = None  # (I,) float32
    voters_heard_on: int | None = None
    # Where images hold two digits: the second digit's class, for each sample above.
    clear_partners: Tensor | None = None
    hard_partners: Tensor | None = None
    mistakes_partners: Tensor | None = None


def survey_path(model_path: Path) -> Path:
    return model_path.with_name(f"{model_path.stem}.survey.npz")


def save_survey(survey: Survey, model_path: Path) -> Path:
    """Write the survey beside the model's file, and return where."""
    arrays: dict[str, Any] = {"format_version": FORMAT_VERSION}
    for name, value in vars(survey).items():
        if isinstance(value, Labelled):
            arrays[f"{name}_pixels"] = value.pixels.numpy()
            arrays[f"{name}_labels"] = value.labels.numpy()
        elif value is not None:
            arrays[name] = value.numpy() if isinstance(value, Tensor) else value
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    write_atomically(survey_path(model_path), content.getvalue())
    return survey_path(model_path)


def load_survey(model_path: Path, model_hash: str) -> Survey | None:
    """The survey beside a model's file, or None if none was made with these weights."""
    path = survey_path(model_path)
    if not path.is_file():
        return None
    content = path.read_bytes()
    try:
        archive = Archive(content, _LARGEST_UNPACKED)
        arrays = {name: np.asarray(archive.array(name, "fiuU")) for name in archive.names}
        version = int(arrays["format_version"].item())
        if version <= FORMAT_VERSION:
            return _survey(arrays) if arrays["model"].item() == model_hash else None
    except (*DAMAGED_NPZ, KeyError, MemoryError, OverflowError) as error:
        raise InputError(
            "damaged_survey",
            f"{path} is damaged ({error}). Make it again with: capsule-lab evaluate --save",
            name=path.name,
        ) from error
    raise InputError(
        "newer_survey",
        f"{path} has format version {version}, and this Capsule Lab reads up to "
        f"{FORMAT_VERSION}. Upgrade to open it.",
        name=path.name,
    )


def _survey(arrays: dict[str, NDArray[Any]]) -> Survey:
    """Check every array, so that a page can index with what it gets."""
    classes, size = len(arrays["confusion"]), arrays["clear_pixels"].shape[2:3]

    def tensor(name: str, dtype: type, *shape: int) -> Tensor:
        array = arrays[name]
        if array.dtype != dtype or array.shape != shape or not np.isfinite(array).all():
            raise ValueError(f"{name} has the wrong type, shape or values")
        return torch.from_numpy(array)

    def labels(name: str, count: int) -> Tensor:
        found = tensor(name, np.int64, count)
        if ((found < 0) | (found >= classes)).any():
            raise ValueError(f"{name} names a class that the model lacks")
        return found

    def images(name: str) -> Labelled:
        count = len(arrays[f"{name}_pixels"])
        pixels = tensor(f"{name}_pixels", np.uint8, count, 1, *size, *size)
        return Labelled(pixels, labels(f"{name}_labels", count))

    def partners(name: str) -> Tensor | None:
        key = f"{name}_partners"
        return labels(key, len(arrays[f"{name}_labels"])) if key in arrays else None

    def figure(name: str, dtype: type, lowest: float, highest: float) -> Any:  # noqa: ANN401
        value = tensor(name, dtype).item() if name in arrays else None
        if value is not None and not lowest <= value <= highest:
            raise ValueError(f"{name} is out of range")
        return value

    split, mistakes = arrays["split"].item(), images("mistakes")
    if split not in ("test", "validation"):
        raise ValueError("its split is neither test nor validation")
    count, dimensions = arrays["poses"].shape
    return Survey(
        model=arrays["model"].item(),
        split=split,
        confusion=tensor("confusion", np.int64, classes, classes),
        reconstruction_error=float(tensor("reconstruction_error", np.float64)),
        largest_coupling=float(tensor("largest_coupling", np.float64)),
        clear=images("clear"),
        hard=images("hard"),
        mistakes=mistakes,
        mistaken_for=labels("mistaken_for", len(mistakes)),
        poses=tensor("poses", np.float32, count, dimensions),
        pose_labels=labels("pose_labels", count),
        half_support_voters=figure("half_support_voters", np.int64, 1, np.inf),
        routing_changes_winner=figure("routing_changes_winner", np.float64, 0, 1),
        longest_voters=None
        if (longest := arrays.get("longest_voters")) is None
        else tensor("longest_voters", np.float32, longest.size),
        voters_heard_on=figure("voters_heard_on", np.int64, 1, np.inf),
        clear_partners=partners("clear"),
        hard_partners=partners("hard"),
        mistakes_partners=partners("mistakes"),
    )
