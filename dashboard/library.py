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


def offered() -> dict[str, Path]:
    """By name: the served model, then the shipped ones, then those trained into ./runs."""
    runs = sorted(Path("runs").glob("*/model.safetensors"))
    models = shipped_models() | {f"runs/{path.parent.name}": path for path in runs}
    served = _served(os.environ.get(MODEL_VARIABLE, DEFAULT_MODEL))
    for name, path in models.items():
        if path.resolve() == served:
            return {name: path} | models
    # Only the last parts of its path, since everyone who opens the app sees this name.
    return {f"{served.parent.name}/{served.name}": served} | models


@cache
def _served(model: str) -> Path:
    return find_model(model).resolve()


def open_model(name: str | None) -> Model:
    """Requests choose among the offered models by name, and never by path."""
    if name is None or name not in _known:
        _known.update(models := offered())
        name = next(iter(models)) if name is None else name
    try:
        path = _known[name]
        changed = path.stat().st_mtime_ns
    except (KeyError, FileNotFoundError) as error:
        raise InputError("no_model", f"There is no model named {name}.", name=name) from error
    with _loading:
        return _load(name, path, changed)


_known: dict[str, Path] = {}  # spares each request a search of the disk


@lru_cache(maxsize=4)
def _load(name: str, path: Path, _changed: int) -> Model:
    network = load_model(path).requires_grad_(False)
    digest = weights_hash(network)
    return Model(name, path, network, digest, load_survey(path, digest))
