"""Models on disk: safetensors files whose header holds the settings as JSON. Nothing is pickled."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from importlib import resources
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from capsule_core.config import CapsNetConfig
from capsule_core.errors import InputError
from capsule_core.files import write_atomically
from capsule_core.network import CapsNet

FORMAT_VERSION = 1
DEFAULT_MODEL = "mnist"
_HEADER_KEY = "capsule_lab"

Header = dict[str, Any]


def write_tensors(path: Path, tensors: Mapping[str, Tensor], kind: str, **header: object) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, "kind": kind, **header})
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(on_cpu, {_HEADER_KEY: text}))


def read_tensors(path: Path, kind: str) -> tuple[dict[str, Tensor], Header]:
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            header = _parse_header(path, file.metadata() or {}, kind)
            # Copied, because the library maps the file and a training run may replace it.
            return {name: file.get_tensor(name).clone() for name in file.keys()}, header  # noqa: SIM118
    except safetensors.SafetensorError as error:
        raise damaged(path, f"it is not a whole safetensors file ({error})") from error


def _parse_header(path: Path, metadata: Mapping[str, str], kind: str) -> Header:
    if _HEADER_KEY not in metadata:
        raise InputError(
            "foreign_checkpoint", f"{path} was not written by Capsule Lab.", name=path.name
        )
    try:
        header: Header = json.loads(metadata[_HEADER_KEY])
        newer, found = header["format_version"] > FORMAT_VERSION, header["kind"]
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, "its settings cannot be read") from error
    if newer:
        raise InputError(
            "newer_checkpoint",
            f"{path} has format version {header['format_version']}, and this Capsule Lab reads "
            f"up to {FORMAT_VERSION}. Upgrade to open it.",
            name=path.name,
        )
    if found != kind:
        raise InputError(
            "wrong_checkpoint", f"{path} holds a {found}, not a {kind}.", name=path.name
        )
    return header


def damaged(path: Path, cause: str) -> InputError:
    return InputError("damaged_checkpoint", f"{path} cannot be loaded: {cause}.", name=path.name)


def save_model(model: CapsNet, path: str | os.PathLike[str], **notes: object) -> None:
    """Write the weights in half precision, with the settings and any JSON notes."""
    weights = {name: tensor.half() for name, tensor in model.state_dict().items()}
    write_tensors(Path(path), weights, "model", config=asdict(model.config), notes=notes)


def shipped_models() -> dict[str, Path]:
    folder = Path(str(resources.files("capsule_core.pretrained")))
    return {path.stem: path for path in sorted(folder.glob("*.safetensors"))}


def find_model(model: str | os.PathLike[str]) -> Path:
    """The file behind a shipped name, a path, or a training run's folder."""
    shipped = shipped_models()
    path = shipped[model] if isinstance(model, str) and model in shipped else Path(model)
    if path.is_dir():
        path /= "model.safetensors"
    if not path.is_file():
        raise InputError(
            "no_model",
            f"There is no model at {path}. Give a file, or one of: {', '.join(shipped)}.",
            name=path.name,
        )
    return path


def load_model(model: str | os.PathLike[str] = DEFAULT_MODEL) -> CapsNet:
    """Open a shipped model by name, or any model by path, in float32 and in eval mode."""
    path = find_model(model)
    weights, header = read_tensors(path, "model")
    try:
        settings = {k: tuple(v) if isinstance(v, list) else v for k, v in header["config"].items()}
        # On the meta device nothing is allocated until the file's tensors prove to fit.
        with torch.device("meta"):
            network = CapsNet(CapsNetConfig(**settings))
        network.load_state_dict({k: w.float() for k, w in weights.items()}, assign=True)
    except (AttributeError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise damaged(path, "its weights and its settings do not match") from error
    if not all(weight.isfinite().all() for weight in network.parameters()):
        raise damaged(path, "its weights hold NaN or infinity")
    return network.eval()


def weights_hash(model: CapsNet) -> str:
    """A short name for exactly these weights, by which traces and links refer to a model."""
    digest = hashlib.sha256()
    for _, weight in sorted(model.state_dict().items()):
        digest.update(weight.float().cpu().contiguous().numpy().data)
    return digest.hexdigest()[:12]
