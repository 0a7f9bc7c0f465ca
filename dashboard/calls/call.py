"""What all calls have in common: their validation, their lane, and how they are refused."""

import logging
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from capsule_core.errors import InputError
from dashboard.models.library import Model

Reply = dict[str, Any]
LaneName = Literal["pen", "slider", "analysis", "uploads"]
Index = Annotated[int, Field(ge=0, lt=2**20)]
Name = Annotated[str, Field(max_length=255)]


class Message(BaseModel):
    """Data from a browser. Its names are in JavaScript's case there, and in Python's here."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, alias_generator=to_camel
    )


class Call(Message):
    """A question that carries all that its answer needs, so any copy of the server can answer."""

    # Whether calls that wait for the same model are answered together, by ``answer_all``.
    is_batched: ClassVar[bool] = False

    model: Name | None = None  # none: the served model

    @property
    def lane(self) -> LaneName:
        return "analysis"

    def answer(self, model: Model) -> Reply:
        return self.answer_all([self], model)[0]

    @classmethod
    def answer_all(cls, calls: Sequence[Self], model: Model) -> list[Reply]:
        """A subclass overrides either this method or ``answer``."""
        return [call.answer(model) for call in calls]


def within(index: int, count: int, what: str) -> None:
    if index >= count:
        raise InputError("bad_request", f"There is no {what} {index}: there are {count}.")


def refusal(error: Exception) -> Reply:
    """``{"error": …}`` for any exception. A fault of the server's own is only logged."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))[:100] or 'message'}: {first['msg']}"
        error = InputError("bad_request", cause)
    if not isinstance(error, InputError):
        logging.getLogger(__name__).error("A call failed", exc_info=error)
        error = InputError("internal", "The server could not answer.")
    return {"error": error.as_data()}
