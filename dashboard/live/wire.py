"""Replies and errors as JSON."""

import logging
from collections.abc import Awaitable

import pydantic_core
from pydantic import ValidationError
from torch import Tensor

from capsule_core.errors import InputError
from dashboard.live.request import Reply

_log = logging.getLogger(__name__)


def _numbers(tensor: Tensor) -> object:
    return (tensor.double().round(decimals=6) if tensor.is_floating_point() else tensor).tolist()


def to_json(message: object) -> str:
    return pydantic_core.to_json(message, fallback=_numbers, inf_nan_mode="null").decode()


async def outcome(work: Awaitable[Reply]) -> Reply:
    """``{"reply": …}`` or ``{"error": …}``, whatever happens."""
    try:
        return {"reply": await work}
    except InputError as error:
        return refusal(error)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))[:100] or 'message'}: {first['msg']}"
        return refusal(InputError("bad_request", cause))
    except Exception:
        _log.exception("A request failed")
        return refusal(InputError("internal", "The server could not answer."))


def refusal(error: InputError) -> Reply:
    return {"error": {"code": error.code, "message": str(error), "details": error.details}}
