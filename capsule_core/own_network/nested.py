"""Values inside tuples, lists and dictionaries, however deep."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any


def leaves(nested: object, kind: type) -> Iterator[Any]:
    if isinstance(nested, kind):
        yield nested
    elif isinstance(nested, tuple | list | Mapping):
        for each in nested.values() if isinstance(nested, Mapping) else nested:
            yield from leaves(each, kind)


def mapped(nested: Any, kind: type, change: Callable[[Any], object]) -> Any:  # noqa: ANN401
    if isinstance(nested, kind):
        return change(nested)
    if isinstance(nested, dict):
        return {name: mapped(each, kind, change) for name, each in nested.items()}
    if isinstance(nested, tuple | list):
        parts = [mapped(each, kind, change) for each in nested]
        return parts if isinstance(nested, list) else tuple(parts)
    return nested
