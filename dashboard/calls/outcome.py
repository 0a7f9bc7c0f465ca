"""A call's outcome as a message: its reply, or why there is none."""

import logging

from pydantic import ValidationError

from capsule_core.errors import InputError
from dashboard.calls.call import Reply

_log = logging.getLogger(__name__)


def refusal(error: Exception) -> Reply:
    """``{"error": …}`` for any exception. What a page did not cause goes to the log alone."""
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))[:100] or 'message'}: {first['msg']}"
        error = InputError("bad_request", cause)
    if not isinstance(error, InputError):
        _log.error("A call failed", exc_info=error)
        error = InputError("internal", "The server could not answer.")
    return {"error": error.as_data()}
