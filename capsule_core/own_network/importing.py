"""Importing what a user names as ``package.module:name``. It runs code: never let a page ask."""

import pkgutil
import re
import sys
from pathlib import Path
from typing import Any

from capsule_core.errors import InputError
from capsule_core.routing.rule import Rule, register_rule


def names_code(text: str) -> bool:
    """Whether it has the form ``package.module:name``, and is no file's name."""
    name = r"[^\W\d]\w*(\.[^\W\d]\w*)*"
    return bool(re.fullmatch(f"{name}:{name}", text)) and not Path(text).exists()


def imported(name: str, error_code: str) -> Any:  # noqa: ANN401
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)  # as `python -m` does
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:  # it is someone else's code, and may raise anything
        raise failed(error_code, f"Cannot import {name} from {here}", error) from error


def failed(error_code: str, what: str, error: Exception) -> InputError:
    return InputError(error_code, f"{what}: {type(error).__name__}: {error}")


def load_own_rule(name: str) -> Rule:
    """Import ``package.module:RULE``, and register it."""
    if not names_code(name):
        raise InputError(
            "bad_rule",
            f"Name your own rule as package.module:RULE, not {name!r}. A model that was trained "
            "with a shipped rule needs no --rule.",
        )
    return register_rule(imported(name, "bad_rule"))
