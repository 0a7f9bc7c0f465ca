"""From a page's message to the frame that answers it, by way of a lane."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from capsule_core.errors import InputError
from dashboard.calls import CALLS
from dashboard.calls.call import Message, Name, Reply, refusal
from dashboard.hosts.streamlit.lanes import LANES
from dashboard.models.wire import to_frame

MAX_TEXT = 2**20  # bytes


class Envelope(Message):
    id: Annotated[int, Field(ge=0, lt=2**32)]
    call: Name
    request: dict[str, Any] = Field(default_factory=dict)


async def answer(text: bytes, file: bytes | None) -> bytes:
    number = None
    try:
        if len(text) > MAX_TEXT:
            raise InputError("bad_request", f"A message has at most {MAX_TEXT} bytes.")
        envelope = Envelope.model_validate_json(text)
        number = envelope.id
        request = envelope.request if file is None else envelope.request | {"file": file}
        return to_frame({"id": number, "reply": await _reply(envelope.call, request)})
    except Exception as error:
        return to_frame({"id": number, **refusal(error)})


async def _reply(name: str, request: Mapping[str, Any]) -> Reply:
    if name == "ping":
        return {}
    if name not in CALLS:
        raise InputError("bad_request", f"There is no call named {name!r}.")
    call = CALLS[name].model_validate(request)
    return await LANES[call.lane].run(call)
