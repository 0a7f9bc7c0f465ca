"""The models that the app offers, and the one cache that holds them."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from threading import Condition
from typing import Self

import torch
from cachetools import LRUCache, cached

from capsule_core.analysis.doubt import Limits, limits_of
from capsule_core.analysis.pose import RealPoses, real_poses
from capsule_core.errors import InputError
from capsule_core.experiments.contenders import Kind, Network, load_network
from capsule_core.experiments.shipped import networks_folder
from capsule_core.formats.checkpoint import (
    DEFAULT_MODEL,
    digits_named,
    find_model,
    shipped_models,
    weights_hash,
)
from capsule_core.formats.survey import Survey, load_survey
from capsule_core.model.network import CapsNet, parameter_count
from capsule_core.model.what_if import untrained
from capsule_core.routing.trace import Trace
from dashboard.models import MODEL_VARIABLE, training_runs

_CACHED_PARAMETERS = 100_000_000  # twelve networks of the paper's size

_known: dict[str, Path] = {}  # spares each request a search of the disk


@dataclass(frozen=True)
class Model:
    name: str
    module: Network
    hash: str
    path: Path | None = None
    survey: Survey | None = None
    digits: int = 1  # how many of the longest capsules are its answer
    warning: dict[str, object] | None = None  # why it has no survey, where that is a fault

    @classmethod
    def of(cls, name: str, module: Network, path: Path) -> Self:
        """A loaded network, with all that its file and its survey say about it."""
        digest, survey, warning = weights_hash(module), None, None
        try:
            survey = load_survey(path, digest)
        except InputError as error:  # a model works without its survey
            warning = _without_folders(error, path).as_data()
        return cls(name, module, digest, path, survey, digits_named(path), warning)

    @property
    def network(self) -> CapsNet:
        if not isinstance(self.module, CapsNet):
            raise InputError("bad_request", f"{self.name} has no capsules.")
        return self.module

    @property
    def image_size(self) -> int:
        return self.module.config.image_size

    @cached_property
    def sample(self) -> Trace:
        """The trace of a blank image, which shows every size of the network."""
        return self.network.trace(torch.zeros(1, 1, self.image_size, self.image_size))

    @cached_property
    def real_poses(self) -> list[RealPoses | None]:
        classes = range(self.network.config.classes)
        return [real_poses(self.network, self.survey, j) if self.survey else None for j in classes]

    @cached_property
    def untrained(self) -> CapsNet:
        return untrained(self.network.config)

    @cached_property
    def doubt_limits(self) -> Limits:
        return limits_of(self.survey)


def _found() -> dict[str, Path]:
    runs = sorted(Path("runs").glob("*/model.safetensors"))
    return shipped_models() | {f"runs/{path.parent.name}": path.absolute() for path in runs}


@cache
def _served() -> tuple[str, Path]:
    return named(os.environ.get(MODEL_VARIABLE, DEFAULT_MODEL))


def named(model: str) -> tuple[str, Path]:
    """What ``--model`` gave: the name that pages show for it, and its file."""
    served = find_model(model).absolute()
    names = (name for name, path in _found().items() if path.samefile(served))
    # Only the last parts of its path, since everyone who opens the app sees this name.
    return next(names, f"{served.parent.name}/{served.name}"), served


def offered() -> dict[str, Path]:
    """By name: the served model, then the shipped ones, then those trained into ./runs."""
    served = dict([_served()])
    return served | _found() | served


def of_the_claims() -> dict[str, Path]:
    """The networks that the Claims page asks for by name. The picker does not offer them."""
    return {f"claims/{p.stem}": p for p in networks_folder().glob("claims/*.safetensors")}


def open_model(name: str | None) -> Model:
    """Requests choose among these models by name, and never by path."""
    name = _served()[0] if name is None else name
    try:
        if name.startswith(training_runs.PREFIX) and name != _served()[0]:
            return open_file(name, training_runs.runs().find(name))
        if name not in _known:
            _known.update(of_the_claims() | offered())
        return open_file(name, _known[name])
    except (KeyError, FileNotFoundError) as error:
        raise InputError("no_model", f"There is no model named {name}.", name=name) from error


def open_file(name: str, path: Path) -> Model:
    return _load(name, path, path.stat().st_mtime_ns)


def _size(model: Model) -> int:
    """A model larger than the whole cache counts as filling it, or it would never be kept."""
    return min(parameter_count(model.module), _CACHED_PARAMETERS)


# With a condition, a thread waits only if the very model that it wants is still loading.
@cached(LRUCache(_CACHED_PARAMETERS, _size), condition=Condition())
def _load(name: str, path: Path, _changed: int) -> Model:
    kind: Kind = "cnn" if name.startswith(("claims/cnn", "claims/turned_cnn")) else "capsnet"
    try:
        network = load_network(kind, path).requires_grad_(False)
    except InputError as error:
        raise _without_folders(error, path) from error
    return Model.of(name, network, path)


def _without_folders(error: InputError, path: Path) -> InputError:
    """The same error without the server's own folders, which visitors should not see."""
    message = str(error).replace(str(path.parent), path.parent.name)
    return InputError(error.code, message, **error.details)
