"""The WebSocket endpoint.

A page sends ``{"id": 1, "call": "trace", "request": {…}}`` as text, or with a file as a frame of
wire.py. The answer is such a frame, with the same id and either a ``reply`` or an ``error``.
The call "ping" is answered at once, and tells a page that a silent connection is still alive.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from capsule_core.errors import InputError
from dashboard.calls import CALLS
from dashboard.calls.call import Message, Name, Reply
from dashboard.calls.outcome import refusal
from dashboard.hosts.streamlit.lanes import LANES
from dashboard.hosts.streamlit.origin import origin_is_allowed
from dashboard.models.wire import parts_of, to_frame

MAX_TEXT = 2**20  # bytes
MAX_IN_FLIGHT = 12  # for one connection; a page has fewer widgets than that


class Envelope(Message):
    id: Annotated[int, Field(ge=0, lt=2**32)]
    call: Name
    request: dict[str, Any] = Field(default_factory=dict)


async def channel(socket: WebSocket) -> None:
    if not origin_is_allowed(socket):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    tasks: set[asyncio.Task[None]] = set()
    try:
        while (frame := await socket.receive())["type"] == "websocket.receive":
            task = asyncio.create_task(_handle(socket, frame))
            tasks.add(task)
            task.add_done_callback(tasks.discard)
            if len(tasks) >= MAX_IN_FLIGHT:  # stop reading, which holds the sender back
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()


async def _handle(socket: WebSocket, frame: Mapping[str, Any]) -> None:
    number = None
    try:
        text, *file = parts_of(frame.get("bytes") or b"", 2) or [(frame.get("text") or "").encode()]
        if len(text) > MAX_TEXT:
            raise InputError("bad_request", f"A message has at most {MAX_TEXT} bytes.")
        envelope = Envelope.model_validate_json(text)
        number = envelope.id
        request = envelope.request | {"file": file[0]} if file else envelope.request
        answer = to_frame({"id": number, "reply": await _answer(envelope.call, request)})
    except Exception as error:
        answer = to_frame({"id": number, **refusal(error)})
    with suppress(WebSocketDisconnect, RuntimeError):  # the browser has left
        await socket.send_bytes(answer)


async def _answer(name: str, request: Mapping[str, Any]) -> Reply:
    if name == "ping":
        return {}
    if name not in CALLS:
        raise InputError("bad_request", f"There is no call named {name!r}.")
    call = CALLS[name].model_validate(request)
    return await LANES[call.lane].run(call)
