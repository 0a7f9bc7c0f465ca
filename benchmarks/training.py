"""The Train page: how soon it reaches 97%, and what a run costs another visitor's pen."""

import asyncio
import json
import time

import numpy as np
from playwright.sync_api import Page
from websockets.asyncio.client import connect

from benchmarks.classroom import Room
from dashboard.models.training_runs import PATIENCE
from scripts.chromium import SEVEN, at_rest, chromium, draw
from scripts.server import Server

GOAL = 0.97
ROOMS = (1, 10)  # users who draw
SECONDS = 15
_READING = 5000  # milliseconds between the page's opening and the press on Play
# The accuracy curve's points, as [step, accuracy].
_SEEN = """(({x, y}) => x.split(" ").map((step, n) => [step, Number(y.split(" ")[n])]))(
    document.querySelectorAll('[data-testid="train-accuracy"] .series')[1].dataset)"""


def watch(page: Page) -> None:
    page.get_by_test_id("train-play").click()
    start = time.monotonic()
    page.get_by_test_id("sentence").get_by_text("parts agree on a 7").wait_for()
    print(f"Most parts agree on a drawn 7 after {time.monotonic() - start:.1f} s")
    page.wait_for_function(f"{_SEEN}.some(([, accuracy]) => accuracy >= {GOAL})", polling=100)
    print(f"{GOAL:.0%} of the held-out digits after {time.monotonic() - start:.1f} s")
    step, accuracy = page.evaluate(f"{_SEEN}.at(-1)")
    print(f"That is {accuracy:.1%}, at step {step}")


async def keep_training(url: str, seed: int) -> None:
    """As a page does that plays."""
    request = {"id": 1, "call": "train", "request": {"choices": {"seed": seed}, "frame": 99}}
    async with connect(url, proxy=None) as socket:
        while True:
            await socket.send(json.dumps(request))
            await socket.recv()
            await asyncio.sleep(0.25)


async def pen_time(url: str, users: int, seeds: range) -> float:
    """The 95th percentile of the server's answer to a pen, in milliseconds."""
    trainers = [asyncio.create_task(keep_training(url, seed)) for seed in seeds]
    await asyncio.sleep(PATIENCE + 1)  # earlier runs have stopped, and these have begun
    room = Room(url, SECONDS)
    await room.fill({"draw": users})
    for trainer in trainers:
        trainer.cancel()
    return float(np.percentile(room.times["pen"], 95))


def main() -> None:
    with Server() as server:
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-GB")
            page.set_default_timeout(180_000)
            page.goto(f"{server.url}train")
            at_rest(page)
            draw(page, SEVEN)
            page.wait_for_timeout(_READING)
            watch(page)
        for users in ROOMS:
            usual, beside = (
                asyncio.run(pen_time(server.live_url, users, seeds))
                for seeds in (range(0), range(users, users + 3))
            )
            print(f"{users} drawing, 95%: {usual:.0f} ms, and {beside:.0f} ms beside three runs")


if __name__ == "__main__":
    main()
