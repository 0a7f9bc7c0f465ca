"""What all requests have in common."""

import base64
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

from pydantic import PrivateAttr
from torch import Tensor

from capsule_core.errors import InputError
from dashboard.library import Model, open_model
from dashboard.palette import Theme
from dashboard.text import Language
from dashboard.view import Message, Name

Reply = dict[str, Any]
LaneName = Literal["pen", "slider", "analysis"]

KINDS: dict[str, type["Request"]] = {}


class Request(Message):
    """A question that carries all that its answer needs. Subclasses register under ``kind``."""

    kind: ClassVar[str]
    lane: ClassVar[LaneName] = "analysis"

    model: Name | None = None
    language: Language = "en"
    theme: Theme = "light"

    # Set by the channel, never by the browser. It finds the votes that this connection uploaded.
    _connection: int = PrivateAttr(default=-1)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @property
    def chosen(self) -> Model:
        return open_model(self.model)

    def answer(self) -> Reply:
        raise NotImplementedError


class BatchedRequest(Request):
    """Answered together with all that wait in its lane and ask the same model."""

    @classmethod
    def answer_all(cls, requests: Sequence[Self]) -> list[Reply]:
        raise NotImplementedError

    def answer(self) -> Reply:
        return self.answer_all([self])[0]


def within(index: int, count: int, what: str) -> None:
    if index >= count:
        raise InputError("bad_request", f"There is no {what} {index}: there are {count}.")


def pixels(image: Tensor) -> str:
    """An image in [0, 1] as its bytes, row by row, in base 64."""
    return base64.b64encode((image * 255).round().byte().numpy().tobytes()).decode()


def download(name: str, content: bytes) -> Reply:
    return {"name": name, "content": base64.b64encode(content).decode()}
