"""The WebSocket endpoint.

A page sends ``{"id": 1, "call": "trace", "request": {…}}`` as text, or with a file as a frame of
wire.py. The answer is such a frame, with the same id and either a ``reply`` or an ``error``.
The call "ping" is answered at once, and tells a page that a silent connection is still alive.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from dashboard.hosts.streamlit import loading
from dashboard.hosts.streamlit.opening import opening
from dashboard.hosts.streamlit.patches import origin_is_allowed
from dashboard.models.wire import parts_of

MAX_IN_FLIGHT = 12  # for one connection; a page has fewer widgets than that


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
    text, *file = parts_of(frame.get("bytes") or b"", 2) or [(frame.get("text") or "").encode()]
    reply = None if loading.is_done() else opening().replay(text)
    if reply is None:
        await loading.finished()
        from dashboard.hosts.streamlit.answers import answer

        reply = await answer(text, file[0] if file else None)
        opening().record(text, reply)
    with suppress(WebSocketDisconnect, RuntimeError):  # the browser has left
        await socket.send_bytes(reply)
