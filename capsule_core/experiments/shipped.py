"""The results, published figures and networks that come with the app."""

from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

import pydantic

from capsule_core.experiments.agreement import Agreement, read_agreement
from capsule_core.experiments.contenders import Kind


@dataclass(frozen=True)
class PublishedFigure:
    name: str
    claims: tuple[str, ...]  # beside which it stands
    source: str
    percent: dict[Kind, float]
    counts: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Published:
    sources: dict[str, str]
    figures: tuple[PublishedFigure, ...]


def results_folder() -> Path:
    return Path(str(resources.files("capsule_core.assets"))) / "experiments"


def networks_folder() -> Path:
    return Path(str(resources.files("capsule_core.pretrained")))


def agreement_path() -> Path:
    return results_folder().parent / "agreement.json"


def agreement() -> Agreement:
    """What was measured of the model ``parts``, and its prepared cases."""
    return read_agreement(agreement_path())


def published() -> Published:
    content = resources.files("capsule_core.assets").joinpath("experiments/published.json")
    return pydantic.TypeAdapter(Published).validate_json(content.read_bytes())
