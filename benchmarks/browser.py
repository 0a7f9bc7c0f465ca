"""From input to paint in Chromium, with real mouse events, against a server that this starts."""

import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from scripts.chromium import at_rest, chromium
from scripts.server import Server

REPEATS = 30
PAGE_ROUNDS = 3
_PAUSE = 500  # milliseconds; lets an animation end before the next input


def report(name: str, times: list[float], goal: int) -> None:
    median, high = statistics.median(times), max(times)
    verdict = "met" if median <= goal else "MISSED"
    print(f"{name:40} median {median:6.0f} ms   worst {high:6.0f} ms   goal {goal:4} {verdict}")


def time_input(
    page: Page, event: str, act: Callable[[int], object], pause: int = 30
) -> list[float]:
    times = []
    for n in range(REPEATS):
        page.evaluate("type => { window.timing = timeToPaint(type) }", event)
        act(n)
        times.append(page.evaluate("window.timing"))
        page.wait_for_timeout(pause)
    return times


def time_drag(
    page: Page, testid: str, event: str, path: Callable[[int], tuple[float, float]]
) -> list[float]:
    """``path`` gives the nth point as fractions of the element."""
    box = page.get_by_test_id(testid).bounding_box()
    assert box

    def move(n: int) -> None:
        x, y = path(n)
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])

    move(-1)
    page.mouse.down()
    at_rest(page)
    times = time_input(page, event, move)
    page.mouse.up()
    at_rest(page)
    return times


def time_clicks(page: Page, *testids: str, pause: int = 30) -> list[float]:
    buttons = [page.get_by_test_id(testid) for testid in testids]
    return time_input(page, "click", lambda n: buttons[n % len(buttons)].click(), pause)


def open_page(page: Page, name: str) -> float:
    start = time.perf_counter()
    page.get_by_test_id("stTopNavLink").filter(has_text=name).first.dispatch_event("click")
    ready = f'.lab[data-page="{name.lower()}"][data-ready][data-pending="0"]'
    page.wait_for_function("ready => document.querySelector(ready)", arg=ready)
    seconds = time.perf_counter() - start
    at_rest(page)
    return 1000 * seconds


def circle(n: int) -> tuple[float, float]:
    return 0.5 + 0.25 * math.cos(n / 5), 0.5 + 0.33 * math.sin(n / 5)


def home(page: Page) -> None:
    report("Home: pen", time_drag(page, "draw-canvas", "pointermove", circle), 50)
    report(
        "Home: slider", time_drag(page, "pose-slider-3", "input", lambda n: (0.1 + n / 40, 0.5)), 25
    )
    report(
        "Home: routing step",
        time_clicks(page, "routing-previous", "routing-next", pause=_PAUSE),
        30,
    )


def routing(page: Page) -> None:
    open_page(page, "Routing")
    page.get_by_test_id("line-2").click()
    for _ in range(3):
        page.get_by_test_id("next-iteration").click()
    report(
        "Routing: one line", time_clicks(page, *["routing-previous"] * 4, *["routing-next"] * 4), 25
    )
    for tab in ("pair", "votes", "support", "convergence", "whatIf"):
        page.get_by_test_id(f"tab-{tab}").click()
        at_rest(page)
        report(
            f"Routing: one iteration, {tab}",
            time_clicks(page, "previous-iteration", "next-iteration"),
            25,
        )
    page.get_by_test_id("tab-pair").click()
    plot = page.get_by_test_id("heatmap-c")

    def choose(n: int) -> None:
        plot.click(position={"x": 5 + 12 * n, "y": 30})

    report("Routing: choosing a pair", time_input(page, "click", choose), 25)
    page.get_by_test_id("arrangement-type").click()
    at_rest(page)
    report(
        "Routing: one iteration, all 1152",
        time_clicks(page, "previous-iteration", "next-iteration"),
        25,
    )
    page.get_by_test_id("arrangement-strongest").click()


def agreement(page: Page) -> None:
    open_page(page, "Agreement")
    page.get_by_test_id("clear").click()
    report("Agreement: pen", time_drag(page, "draw-canvas", "pointermove", circle), 50)
    steps = time_clicks(page, "routing-previous", "routing-next", pause=_PAUSE)
    report("Agreement: routing step", steps, 30)


def pose(page: Page) -> None:
    open_page(page, "Pose")
    report("Pose: a new sweep", time_clicks(page, "by-spread"), 500)
    report("Pose: choosing a cell", time_clicks(page, "sweep-2-1", "sweep-9-8"), 100)


def main() -> None:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "dashboard", "--help"], capture_output=True, check=True)
    report("--help", [1000 * (time.perf_counter() - start)], 300)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(path=Path(__file__).with_name("paint.js"))
        start = time.perf_counter()
        with Server() as server:
            page.goto(server.url)
            page.wait_for_selector('[data-testid="prediction"]:not(:empty)')
            report("From serve to a prediction", [1000 * (time.perf_counter() - start)], 6000)
            at_rest(page)
            for measure in (home, agreement, routing, pose):
                measure(page)
            report(
                "Changing page",
                [open_page(page, name) for name in ("Home", "Routing", "Pose") * PAGE_ROUNDS],
                500,
            )


if __name__ == "__main__":
    main()
