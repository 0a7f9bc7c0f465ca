"""From input to paint in Chromium, with real mouse events, against a server that this starts."""

import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.turns import Checkout, Row, Table, Timings, checkouts, verdict
from scripts.chromium import at_rest, chromium
from scripts.server import SERVE, Server

STARTS = 3
ROUNDS = 2
REPEATS = 10  # of each input, in each round
HALF = 1 / 2
_PAUSE = 500  # milliseconds; lets an animation end before the next input


@contextmanager
def new_visitor(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(180_000)  # a slow start is a result, and no failure
        page.add_init_script(path=Path(__file__).with_name("paint.js"))
        yield page


def since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)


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
    link = page.locator('a[data-testid^="stTopNav"]:visible').filter(has_text=name).first
    if not link.count():
        page.get_by_test_id("stTopNavSection").click()  # the menu of the other pages
        link.wait_for()
    start = time.perf_counter()
    link.dispatch_event("click")
    ready = f'.lab[data-page="{name.lower()}"][data-ready][data-pending="0"]'
    page.wait_for_function("ready => document.querySelector(ready)", arg=ready)
    milliseconds = since(start)
    at_rest(page)
    return milliseconds


def circle(n: int) -> tuple[float, float]:
    return 0.5 + 0.25 * math.cos(n / 5), 0.5 + 0.33 * math.sin(n / 5)


def time_pen(page: Page) -> list[float]:
    return time_drag(page, "draw-canvas", "pointermove", circle)


def time_slider(page: Page) -> list[float]:
    return time_drag(page, "pose-slider-3", "input", lambda n: (0.1 + n / 40, 0.5))


def time_steps(page: Page) -> list[float]:
    return time_clicks(page, "routing-previous", "routing-next", pause=_PAUSE)


def home(page: Page) -> Timings:
    yield Row("Home: pen", 50, HALF), time_pen(page)
    yield Row("Home: slider", 25, HALF), time_slider(page)
    yield Row("Home: routing step", 30, HALF), time_steps(page)


def agreement(page: Page) -> Timings:
    open_page(page, "Agreement")
    page.get_by_test_id("clear").click()
    yield Row("Agreement: pen", 50, HALF), time_pen(page)
    yield Row("Agreement: routing step", 30, HALF), time_steps(page)


def routing(page: Page) -> Timings:
    def iterations() -> list[float]:
        at_rest(page)
        return time_clicks(page, "previous-iteration", "next-iteration")

    open_page(page, "Routing")
    page.get_by_test_id("line-2").click()
    for _ in range(3):
        page.get_by_test_id("next-iteration").click()
    there_and_back = ["routing-previous"] * 5 + ["routing-next"] * 5
    yield Row("Routing: one line", 25, HALF), time_clicks(page, *there_and_back)
    for tab in ("pair", "votes", "support", "convergence", "whatIf"):
        page.get_by_test_id(f"tab-{tab}").click()
        yield Row(f"Routing: one iteration, {tab}", 25, HALF), iterations()
    page.get_by_test_id("tab-pair").click()
    plot = page.get_by_test_id("heatmap-c")

    def choose(n: int) -> None:
        plot.click(position={"x": 5 + 12 * n, "y": 30})

    yield Row("Routing: choosing a pair", 25, HALF), time_input(page, "click", choose)
    for fold in page.get_by_test_id("map-options").all():  # earlier versions have none
        fold.click()
    page.get_by_test_id("arrangement-type").click()
    yield Row("Routing: one iteration, all 1152", 25, HALF), iterations()
    page.get_by_test_id("arrangement-strongest").click()


def pose(page: Page) -> Timings:
    open_page(page, "Pose")
    yield Row("Pose: a new sweep", 500), time_clicks(page, "by-spread")
    yield Row("Pose: choosing a cell", 100), time_clicks(page, "sweep-2-1", "sweep-6-8")


def visit(browser: Browser, server: Server) -> Timings:
    with new_visitor(browser) as page:
        page.goto(server.url)
        at_rest(page)
        page.get_by_test_id("draw-canvas").click()  # its answer shows that the model has loaded
        at_rest(page)
        for measure in (home, agreement, routing, pose):
            yield from measure(page)
        changes = [open_page(page, name) for name in ("Home", "Routing", "Pose")]
        yield Row("Changing page", 500, HALF), changes


def beside_home(browser: Browser, server: Server) -> str:
    """The pen on Scenes, with three digits on the sheet. Its goal is relative to Home's."""
    with new_visitor(browser) as page:
        page.goto(server.url)
        at_rest(page)
        at_home = statistics.median(time_pen(page) + time_pen(page))
        open_page(page, "Scenes")
        page.get_by_test_id("clear").click()
        for digit in "357":
            page.locator(".sheet").press(digit)

        def zero(n: int) -> tuple[float, float]:
            return 0.8 + 0.045 * math.cos(n / 2), 0.5 + 0.13 * math.sin(n / 2)

        ours = statistics.median(time_drag(page, "draw-canvas", "pointermove", zero))
    name, ratio = "Scenes: pen, beside three digits", ours / at_home
    goal = f"goal 2.00 {verdict(ratio <= 2)}"
    return f"{name:44} median {ours:6.0f} ms   Home {at_home:6.0f} ms   ratio {ratio:4.2f}   {goal}"


def server_of(checkout: Checkout, cache: str) -> Server:
    command = (checkout.python, *SERVE[1:])
    return Server(command=command, folder=checkout.folder, environment={"XDG_CACHE_HOME": cache})


def starting(browser: Browser, checkout: Checkout, cache: str, is_first: bool) -> Timings:
    """The very first start has no recorded answers to open with, so it has rows of its own."""
    begun = time.perf_counter()
    command = (checkout.python, "-m", "dashboard", "--help")
    subprocess.run(command, cwd=checkout.folder, capture_output=True, check=True)
    yield Row("--help", 300), [since(begun)]
    with new_visitor(browser) as page:
        begun = time.perf_counter()
        with server_of(checkout, cache) as server:
            page.goto(server.url, wait_until="commit")
            page.wait_for_selector('[data-testid="prediction"]:not(:empty)')
            picture = since(begun)
            page.get_by_test_id("draw-canvas").click()  # a dot, which no recording holds
            at_rest(page)
            answer = since(begun)
    start = "the very first serve" if is_first else "serve"
    yield Row(f"From {start} to a picture", 6000, HALF), [picture]
    yield Row(f"From {start} to a live answer"), [answer]


def main() -> None:
    both, table = checkouts(__doc__), Table()
    with chromium() as browser, tempfile.TemporaryDirectory() as cache, ExitStack() as running:
        for n in range(1 + STARTS):
            table.take_turns([starting(browser, each, cache, n == 0) for each in both])
        servers = [running.enter_context(server_of(each, cache)) for each in both]
        for _ in range(ROUNDS):
            table.take_turns([visit(browser, server) for server in servers])
        scenes = beside_home(browser, servers[0])
    print(*table.lines(), scenes, sep="\n")


if __name__ == "__main__":
    main()
