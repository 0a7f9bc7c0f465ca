"""Keeping a command from writing over what it reads."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from capsule_core.data.sources import data_files
from capsule_core.errors import InputError
from capsule_core.formats.checkpoint import find_model
from capsule_core.formats.survey import survey_path
from capsule_core.training.trainer import STATE_FILE

# The arguments, of any command, that name where to write. Every other path is an input.
OUTPUTS = ("out", "routing")


def refuse_overwriting_inputs(arguments: Namespace) -> None:
    for name in OUTPUTS:
        output = getattr(arguments, name, None)
        if not isinstance(output, Path):
            continue
        # Resolved, since "new/../a.png" does not exist until the writer has made "new".
        target = output.resolve()
        for path in _inputs(arguments) if target.exists() else ():
            if path.exists() and path.samefile(target):  # sees through links, hard ones too
                raise InputError(
                    "output_is_input",
                    f"Writing to {output} would overwrite {path}, which belongs to this "
                    "command's input. Choose another name.",
                )


def _inputs(arguments: Namespace) -> Iterator[Path]:
    for name, value in vars(arguments).items():
        if name not in OUTPUTS:
            values = value if isinstance(value, list) else [value]
            yield from (each for each in values if isinstance(each, Path))
    # An input that cannot be found is not at risk, and the command itself will say what is wrong.
    if getattr(arguments, "data", None):
        with suppress(InputError):
            yield from data_files(arguments.data)
    if getattr(arguments, "model", None):
        with suppress(InputError):
            model = find_model(arguments.model)
            yield from (model, survey_path(model), model.with_name(STATE_FILE))
