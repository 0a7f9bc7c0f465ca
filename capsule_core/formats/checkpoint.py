"""Models on disk: safetensors files whose header holds the settings as JSON. Nothing is pickled."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from importlib import resources
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

import pydantic
import safetensors.torch
import torch
from torch import Tensor

from capsule_core.errors import InputError
from capsule_core.files import write_atomically
from capsule_core.formats.foreign_models import (
    FOR_PYTORCH,
    refuse_foreign_file,
    refuse_foreign_folder,
)
from capsule_core.formats.training_notes import Notes
from capsule_core.model.config import CapsNetConfig
from capsule_core.model.network import CapsNet
from capsule_core.model.poses.network import PoseNet

FORMAT_VERSION = 2  # version 1 names no rule or encoder, and opens with the default of each
DEFAULT_MODEL = "mnist"
POSES = "poses"  # the name of the shipped network of poses
POSES_FILE = "poses.safetensors"  # in the folder of a run, as among the shipped models
_OF_POSES = "network of poses"  # the kind of such a file
_HEADER_KEY = "capsule_lab"

Header = dict[str, Any]
Module = TypeVar("Module", bound=torch.nn.Module)


def write_tensors(path: Path, tensors: Mapping[str, Tensor], kind: str, **header: object) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, "kind": kind, **header})
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(on_cpu, {_HEADER_KEY: text}))


def read_tensors(path: Path, kind: str) -> tuple[dict[str, Tensor], Header]:
    with _opened(path, kind) as (file, header):
        names = file.keys()
        # Copied, because the library maps the file and a training run may replace it.
        return {name: file.get_tensor(name).clone() for name in names}, header


@contextmanager
def _opened(path: Path, kind: str | None) -> Iterator[tuple[Any, Header]]:
    with path.open("rb") as raw:
        start = raw.read(9)
    if not start:
        raise damaged(path, "it is empty")
    refuse_foreign_file(path, start)
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            yield file, _parse_header(path, file.metadata() or {}, kind)
    except safetensors.SafetensorError as error:
        raise damaged(path, f"it is not a whole safetensors file ({error})") from error


def _parse_header(path: Path, metadata: Mapping[str, str], kind: str | None) -> Header:
    if _HEADER_KEY not in metadata:
        raise InputError(
            "foreign_checkpoint",
            f"{path} was not written by Capsule Lab. {FOR_PYTORCH}",
            name=path.name,
        )
    try:
        header: Header = json.loads(metadata[_HEADER_KEY])
        newer = header["format_version"] > FORMAT_VERSION
        found = None if newer else header["kind"]  # a newer format may lack this key
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise damaged(path, "its settings cannot be read") from error
    if newer:
        raise InputError(
            "newer_checkpoint",
            f"{path} has format version {header['format_version']}, and this Capsule Lab reads "
            f"up to {FORMAT_VERSION}. Upgrade to open it.",
            name=path.name,
        )
    if kind not in (None, found):
        raise InputError(
            "wrong_checkpoint", f"{path} holds a {found}, not a {kind}.", name=path.name
        )
    return header


def damaged(path: Path, cause: str) -> InputError:
    return InputError("damaged_checkpoint", f"{path} cannot be loaded: {cause}.", name=path.name)


def save_model(model: CapsNet | PoseNet, path: str | os.PathLike[str], **notes: object) -> None:
    """Write the weights in half precision, with the settings and any JSON notes."""
    weights = {name: tensor.half() for name, tensor in model.state_dict().items()}
    if isinstance(model, PoseNet):
        tensors, taught = model.taught_state()
        write_tensors(Path(path), weights | tensors, _OF_POSES, taught=taught, notes=notes)
    else:
        write_tensors(Path(path), weights, "model", config=asdict(model.config), notes=notes)


def replace_notes(path: Path, notes: Notes) -> None:
    """Give a saved model new notes, and leave its weights as they are."""
    weights, header = read_tensors(path, "model")
    write_tensors(path, weights, "model", config=header.get("config"), notes=asdict(notes))


def read_notes(model: str | os.PathLike[str]) -> Notes:
    """How a model was trained, read without loading it. Empty where its file does not say."""
    path = find_model(model)
    with _opened(path, "model") as (_, header):
        notes = header.get("notes", {})
    try:
        return pydantic.TypeAdapter(Notes).validate_python(notes)
    except pydantic.ValidationError as error:
        raise damaged(path, "its training notes cannot be read") from error


def digits_named(model: str | os.PathLike[str]) -> int:
    """How many of a model's longest capsules are its answer: 2 if it was trained on pairs."""
    path = find_model(model)
    try:
        return max(1, read_notes(path).digits)
    except InputError:  # notes may be any JSON, and a model works without them
        return 1


def shipped_models() -> dict[str, Path]:
    """The CapsNets. The network of poses reads sheets, and is not offered where they are."""
    return {name: path for name, path in _shipped_files().items() if name != POSES}


def _shipped_files() -> dict[str, Path]:
    folder = Path(str(resources.files("capsule_core.pretrained")))
    return dict(sorted((path.stem, path) for path in folder.glob("*.safetensors")))


def find_model(model: str | os.PathLike[str]) -> Path:
    """The file behind a shipped name, a path, or a training run's folder."""
    shipped = _shipped_files()
    path = shipped[model] if isinstance(model, str) and model in shipped else Path(model)
    if path.is_dir() and (path / POSES_FILE).is_file():
        path /= POSES_FILE
    elif path.is_dir():
        if not (path / "model.safetensors").is_file():
            refuse_foreign_folder(path)
        path /= "model.safetensors"
    if not path.is_file():
        raise InputError(
            "no_model",
            f"There is no model at {path}. Give a file, or one of: {', '.join(shipped)}.",
            name=path.name,
        )
    return path


def holds_poses(model: str | os.PathLike[str]) -> bool:
    with _opened(find_model(model), None) as (_, header):
        return bool(header["kind"] == _OF_POSES)


@overload
def load_model(model: Literal["poses"]) -> PoseNet: ...  # type: ignore[overload-overlap]
@overload
def load_model(model: str | os.PathLike[str] = DEFAULT_MODEL) -> CapsNet: ...
def load_model(model: str | os.PathLike[str] = DEFAULT_MODEL) -> CapsNet | PoseNet:
    """Open a shipped model by name, or any model by path, in float32 and in eval mode."""
    return load_poses(model) if holds_poses(model) else load_capsnet(model)


def load_poses(model: str | os.PathLike[str] = POSES) -> PoseNet:
    path = find_model(model)
    tensors, header = read_tensors(path, _OF_POSES)
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise damaged(path, "its weights hold NaN or infinity")
    try:
        return PoseNet.from_state(tensors, header["taught"])
    except (KeyError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        raise damaged(path, "its weights and its settings do not match") from error


def load_capsnet(model: str | os.PathLike[str]) -> CapsNet:
    if holds_poses(model):
        raise InputError(
            "wrong_checkpoint",
            f"{model} is a network of poses, and this needs a CapsNet. The Scenes page, predict "
            "and evaluate are the places for a network of poses.",
            name=Path(model).name,
        )
    return load_weights(find_model(model), "model", lambda config, _: CapsNet(config))


def load_weights(path: Path, kind: str, build: Callable[[CapsNetConfig, Header], Module]) -> Module:
    weights, header = read_tensors(path, kind)
    try:
        config = CapsNetConfig(**header["config"])
    except (KeyError, TypeError, ValueError) as error:
        if isinstance(error, InputError) and error.code == "bad_rule":
            message = f"{path} was trained with a rule that is not loaded. {error}"
            raise InputError("missing_rule", message, name=path.name) from error
        raise damaged(path, f"its settings are not valid ({str(error).rstrip('.')})") from error
    try:
        # On the meta device nothing is allocated until the file's tensors prove to fit.
        with torch.device("meta"):
            network = build(config, header)
        network.load_state_dict({k: w.float() for k, w in weights.items()}, assign=True)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(path, "its weights and its settings do not match") from error
    if not all(weight.isfinite().all() for weight in network.parameters()):
        raise damaged(path, "its weights hold NaN or infinity")
    return network.eval()


def weights_hash(model: torch.nn.Module) -> str:
    """A short name for exactly these weights, by which traces and links refer to a model."""
    digest = hashlib.sha256()
    for _, weight in sorted(model.state_dict().items()):
        digest.update(weight.float().cpu().contiguous().numpy().data)
    return digest.hexdigest()[:12]
