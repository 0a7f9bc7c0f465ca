"""The one exception that bad input raises."""

from typing import Any


class InputError(ValueError):
    """Input that cannot be used.

    ``str(error)`` names the cause in English. ``code`` and ``details`` say the same thing as
    data, so that a page can word it in another language.
    """

    def __init__(self, code: str, message: str, **details: str | int | float) -> None:
        super().__init__(message)
        self.code = code
        self.details = details

    def as_data(self) -> dict[str, object]:
        return {"code": self.code, "message": str(self), "details": self.details}

    def __reduce__(self) -> tuple[Any, ...]:
        # The default passes the message alone, so the error could not leave a worker process.
        return type(self), (self.code, str(self)), vars(self)
