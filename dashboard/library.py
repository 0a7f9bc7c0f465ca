"""The models that the app offers."""

import os
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from threading import Lock

from capsule_core.analysis.what_if import untrained
from capsule_core.checkpoint import (
    DEFAULT_MODEL,
    find_model,
    load_model,
    shipped_models,
    weights_hash,
)
from capsule_core.errors import InputError
from capsule_core.network import CapsNet
from capsule_core.survey import Survey, load_survey

MODEL_VARIABLE = "CAPSULE_LAB_MODEL"  # how `serve --model` reaches the app

_loading = Lock()
_known: dict[str, Path] = {}  # spares each request a search of the disk


@dataclass(frozen=True)
class Model:
    name: str
    path: Path
    network: CapsNet
    hash: str
    survey: Survey | None

    @cached_property
    def untrained(self) -> CapsNet:
        return untrained(self.network.config)


def _found() -> dict[str, Path]:
    runs = sorted(Path("runs").glob("*/model.safetensors"))
    return shipped_models() | {f"runs/{path.parent.name}": path.absolute() for path in runs}


@cache
def _served() -> tuple[str, Path]:
    served = find_model(os.environ.get(MODEL_VARIABLE, DEFAULT_MODEL)).absolute()
    names = (name for name, path in _found().items() if path.samefile(served))
    # Only the last parts of its path, since everyone who opens the app sees this name.
    return next(names, f"{served.parent.name}/{served.name}"), served


def offered() -> dict[str, Path]:
    """By name: the served model, then the shipped ones, then those trained into ./runs."""
    served = dict([_served()])
    return served | _found() | served


def open_model(name: str | None) -> Model:
    """Requests choose among the offered models by name, and never by path."""
    name = _served()[0] if name is None else name
    if name not in _known:
        _known.update(offered())
    try:
        path = _known[name]
        changed = path.stat().st_mtime_ns
    except (KeyError, FileNotFoundError) as error:
        raise InputError("no_model", f"There is no model named {name}.", name=name) from error
    with _loading:
        return _load(name, path, changed)


@lru_cache(maxsize=4)
def _load(name: str, path: Path, _changed: int) -> Model:
    try:
        network = load_model(path).requires_grad_(False)
        digest = weights_hash(network)
        return Model(name, path, network, digest, load_survey(path, digest))
    except InputError as error:  # the server's folders are no business of its visitors
        message = str(error).replace(str(path.parent), path.parent.name)
        raise InputError(error.code, message, **error.details) from error
