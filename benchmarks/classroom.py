"""A room of users against one server, which this starts on loopback. Linux only, for the memory.

Each user behaves as a page does: one call of a kind in flight, at most one for each frame.
"""

import asyncio
import json
import math
import random
import re
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from dashboard.models.wire import parts_of
from scripts.server import Server

FRAME = 1 / 60
SECONDS = 15
ROUNDS = (
    {"draw": 30},
    {"draw": 30, "slide": 5},
    {"slide": 30},
    {"inspect": 30},
    {"claims": 30},
    {"draw": 300},
    {"draw": 30},
)
_BUSY_PAUSE = 0.6  # as in the page
_CONTENDERS = ("claims/capsnet", "claims/no_routing", "claims/cnn", "claims/parts")


def circle(now: float, phase: float) -> dict[str, object]:
    """A stroke that grows for two seconds, and starts again."""
    angles = (phase + n / 19 for n in range(2 + int((now + phase) % 2 / FRAME)))
    points = [[round(500 + 250 * math.cos(a)), round(500 + 330 * math.sin(a))] for a in angles]
    return {"strokes": [points]}


class Room:
    """``draw``, ``slide``, ``inspect`` and ``claims`` are what a user does in one frame."""

    def __init__(self, url: str, seconds: float) -> None:
        self._url = url
        self._deadline = time.monotonic() + seconds
        self.times: dict[str, list[float]] = defaultdict(list)
        self.refusals: Counter[str] = Counter()

    async def _time(
        self, socket: ClientConnection, name: str, call: str, *requests: object
    ) -> None:
        """From sending these calls until the last of them is answered."""
        start = time.monotonic()
        for request in requests:
            await socket.send(json.dumps({"id": 1, "call": call, "request": request}))
        frames = [await socket.recv(decode=False) for _ in requests]
        answers = [json.loads(parts_of(frame, 1)[0]) for frame in frames]
        if codes := [answer["error"]["code"] for answer in answers if "error" in answer]:
            self.refusals.update(codes)
            await asyncio.sleep(_BUSY_PAUSE)
        else:
            self.times[name].append(1000 * (time.monotonic() - start))

    async def draw(self, socket: ClientConnection, source: object) -> None:
        """On the home page. A moved slider makes the pen decode too."""
        await self._time(socket, "pen", "trace", {"source": source, "excerpt": True})
        await self.slide(socket, source)

    async def slide(self, socket: ClientConnection, _: object) -> None:
        vectors = [[0.2] * 16, [random.uniform(-0.25, 0.25)] + [0.2] * 15]
        await self._time(socket, "slider", "decode", {"vectors": vectors, "outputs": [7, 7]})

    async def inspect(self, socket: ClientConnection, source: object) -> None:
        """On the routing page, with the pen lifted after every point: always the whole trace."""
        await self._time(socket, "new digit", "trace", {"source": source})

    async def claims(self, socket: ClientConnection, source: object) -> None:
        """Turning a digit before the four networks of claim 1."""
        changes = [{}, {"rotation": random.uniform(-60, 60)}]
        asked = ({"model": name, "source": source, "changes": changes} for name in _CONTENDERS)
        await self._time(socket, "claim 1", "transform", *asked)

    async def _user(self, kind: str) -> None:
        phase = random.uniform(0, 2)
        opening = connect(self._url, proxy=None, open_timeout=60, max_size=None)
        async with opening as socket:
            while (now := time.monotonic()) < self._deadline:
                await getattr(self, kind)(socket, circle(now, phase))
                await asyncio.sleep(now + FRAME - time.monotonic())

    async def fill(self, users: dict[str, int]) -> None:
        await asyncio.gather(*(self._user(kind) for kind, n in users.items() for _ in range(n)))


def measure(server: Server, users: dict[str, int]) -> None:
    room = Room(server.live_url, SECONDS)
    asyncio.run(room.fill(users))
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    peak = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6
    print(f"{users}. Peak memory so far {peak:.0f} MB")
    for name, times in room.times.items():
        median, high = np.percentile(times, [50, 95])
        print(f"  {name:10}{len(times):6} updates   median {median:5.0f} ms   95% {high:5.0f} ms")
    if room.refusals:
        print(f"  refused: {dict(room.refusals)}")


def main() -> None:
    with Server() as server:
        for users in ROUNDS:
            measure(server, users)


if __name__ == "__main__":
    main()
