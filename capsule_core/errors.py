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


def file_too_large(most_bytes: int) -> InputError:
    limit = most_bytes // 10**6
    return InputError("file_too_large", f"The file is larger than {limit} MB.", megabytes=limit)
