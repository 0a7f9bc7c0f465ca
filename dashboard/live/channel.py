"""The WebSocket endpoint.

A text frame is ``{"id": 1, "kind": "see", "request": {…}}``. A binary frame is a four-byte id and
then a file of votes. Each is answered with its id and either a ``reply`` or an ``error``.
"""

import asyncio
import itertools
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from pydantic import Field, ValidationError
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

import dashboard.answers  # noqa: F401  (registers every kind of request)
from capsule_core.errors import InputError
from dashboard.live import lanes, uploaded_votes
from dashboard.live.origin import origin_is_allowed
from dashboard.live.request import KINDS, Reply
from dashboard.live.wire import outcome, refusal, to_json
from dashboard.view import Message, Name

MAX_TEXT = 2**18  # characters
MAX_IN_FLIGHT = 12  # for one connection; a page has fewer widgets than that

_connections = itertools.count()


class Envelope(Message):
    id: Annotated[int, Field(ge=0, lt=2**32)]
    kind: Name
    request: dict[str, Any] = Field(default_factory=dict)


async def channel(socket: WebSocket) -> None:
    if not origin_is_allowed(socket):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    connection = next(_connections)
    tasks: set[asyncio.Task[None]] = set()
    try:
        while (frame := await socket.receive())["type"] == "websocket.receive":
            task = asyncio.create_task(_handle(socket, connection, frame))
            tasks.add(task)
            task.add_done_callback(tasks.discard)
            if len(tasks) >= MAX_IN_FLIGHT:  # stop reading, which holds the sender back
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        uploaded_votes.forget(connection)


async def _handle(socket: WebSocket, connection: int, frame: Mapping[str, Any]) -> None:
    try:
        number, work = _read(connection, frame.get("text"), frame.get("bytes"))
        message = {"id": number, **await outcome(work)}
    except InputError as error:
        message = {"id": None, **refusal(error)}
    with suppress(WebSocketDisconnect, RuntimeError):  # the browser has left
        await socket.send_text(to_json(message))


def _read(connection: int, text: str | None, binary: bytes | None) -> tuple[int, Awaitable[Reply]]:
    if text is None:
        binary = binary or b""
        keep = partial(uploaded_votes.keep, connection, binary[4:])
        return int.from_bytes(binary[:4]), lanes.UPLOADS.run(keep)
    if len(text) > MAX_TEXT:
        raise InputError("bad_request", f"A message has at most {MAX_TEXT} characters.")
    try:
        envelope = Envelope.model_validate_json(text)
    except ValidationError as error:
        raise InputError("bad_request", "A message is JSON with an id and a kind.") from error
    return envelope.id, _answer(connection, envelope)


async def _answer(connection: int, envelope: Envelope) -> Reply:
    if envelope.kind not in KINDS:
        raise InputError("bad_request", f"There is no request of kind {envelope.kind!r}.")
    request = KINDS[envelope.kind].model_validate(envelope.request)
    request._connection = connection
    return await lanes.BY_NAME[request.lane].run(request)
