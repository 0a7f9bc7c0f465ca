"""A room of users against one server, which this starts on loopback. Linux only, for the memory.

Each user behaves as the page does: one request of a kind in flight, at most one for each frame.
"""

import asyncio
import json
import math
import random
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from scripts.server import Server

FRAME = 1 / 60
SECONDS = 15
ROUNDS = ((30, 0), (30, 5), (0, 30), (300, 0), (30, 0))  # users drawing, and dragging sliders
_BUSY_PAUSE = 0.6  # as in the page


class Room:
    def __init__(self, url: str) -> None:
        self.url = url
        self.deadline = time.monotonic() + SECONDS
        self.times: dict[str, list[float]] = defaultdict(list)
        self.refusals: Counter[str] = Counter()

    async def ask(self, socket: ClientConnection, kind: str, **request: object) -> dict[str, Any]:
        start = time.monotonic()
        await socket.send(json.dumps({"id": 1, "kind": kind, "request": request}))
        message = json.loads(await socket.recv())
        if "error" in message:
            self.refusals[message["error"]["code"]] += 1
            await asyncio.sleep(_BUSY_PAUSE)
            return {}
        self.times[kind].append(1000 * (time.monotonic() - start))
        return dict(message["reply"])

    async def draw(self) -> None:
        """Circles, without ever lifting the pen for long. A moved slider makes it decode too."""
        phase = random.uniform(0, 2)
        async with connect(self.url, proxy=None, open_timeout=60) as socket:
            while (now := time.monotonic()) < self.deadline:
                count = 2 + int((now + phase) % 2 / FRAME)
                angles = (phase + n / 19 for n in range(count))
                stroke = [
                    [round(500 + 250 * math.cos(a)), round(500 + 330 * math.sin(a))] for a in angles
                ]
                if sight := await self.ask(socket, "see", source={"strokes": [stroke]}):
                    winner = sight["winner"]
                    await self.ask(socket, "decode", vector=sight["v"][winner], output=winner)
                await asyncio.sleep(now + FRAME - time.monotonic())

    async def slide(self) -> None:
        async with connect(self.url, proxy=None, open_timeout=60) as socket:
            while (now := time.monotonic()) < self.deadline:
                await self.ask(
                    socket, "decode", vector=[0.2] * 16, output=7, offsets=[math.sin(now) / 4]
                )
                await asyncio.sleep(now + FRAME - time.monotonic())


async def measure(server: Server, drawing: int, sliding: int) -> None:
    room = Room(server.live_url)
    await asyncio.gather(
        *(room.draw() for _ in range(drawing)), *(room.slide() for _ in range(sliding))
    )
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    peak = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6
    print(f"{drawing} drawing, {sliding} dragging sliders. Peak memory so far {peak:.0f} MB")
    for kind, name in (("see", "pen"), ("decode", "slider")):
        if times := room.times[kind]:
            median, high = np.percentile(times, [50, 95])
            print(
                f"  {name:7}{len(times):6} updates   median {median:5.0f} ms   95% {high:5.0f} ms"
            )
    if room.refusals:
        print(f"  refused: {dict(room.refusals)}")


def main() -> None:
    with Server() as server:
        for drawing, sliding in ROUNDS:
            asyncio.run(measure(server, drawing, sliding))


if __name__ == "__main__":
    main()
