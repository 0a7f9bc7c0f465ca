"""Results on disk: one small JSON file for each experiment, with the plan that made it."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import pydantic

from capsule_core.errors import InputError
from capsule_core.experiments.plan import Plan
from capsule_core.files import write_atomically

FORMAT_VERSION = 2

Findings = TypeVar("Findings")


@dataclass(frozen=True)
class Result(Generic[Findings]):
    plan: Plan
    data: str  # the fingerprint of the training split
    precision: str  # of the convolutions in training
    findings: Findings


def write_result(path: Path, result: Result[Findings]) -> None:
    write_json(path, asdict(result))


def read_result(path: Path, findings: type[Findings]) -> Result[Findings]:
    return read_json(
        path,
        lambda content: Result(
            plan=pydantic.TypeAdapter(Plan).validate_python(content["plan"]),
            data=content["data"],
            precision=content["precision"],
            findings=pydantic.TypeAdapter(findings).validate_python(content["findings"]),
        ),
    )


def write_json(path: Path, content: dict[str, Any]) -> None:
    exact = json.dumps({"format_version": FORMAT_VERSION, **content})
    rounded = json.loads(exact, parse_float=lambda text: float(f"{float(text):.6g}"))
    write_atomically(path, f"{json.dumps(rounded, indent=1)}\n".encode())


def read_json(path: Path, parse: Callable[[dict[str, Any]], Findings]) -> Findings:
    """The file is named after its experiment, so that a refusal can say how to make it again."""
    remedy = f"Make it with: capsule-lab experiment {path.stem} --save"
    if not path.is_file():
        raise InputError("no_result", f"{path.name} is missing. {remedy}", name=path.stem)
    try:
        content = json.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise ValueError("a newer Capsule Lab wrote it")
        return parse(content)
    except (KeyError, TypeError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            "damaged_result", f"{path.name} cannot be read ({cause}). {remedy}", name=path.stem
        ) from error
