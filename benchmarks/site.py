"""The static site on a first visit: what it fetches, and how soon it answers. It builds its own."""

import gzip
import math
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browser import report, time_drag
from dashboard.cli import main as capsule_lab
from scripts.chromium import SEVEN, at_rest, chromium, draw
from scripts.static_server import StaticServer

VISITS = 5

# Notes when the first answer has been painted, and how many bytes had arrived by then.
_FIRST_PICTURE = """
window.firstPicture = new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector('[data-testid="prediction"]:not(:empty)')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => {
      const entries = performance.getEntries().map((entry) => entry.encodedBodySize ?? 0);
      resolve([performance.now(), entries.reduce((all, size) => all + size)]);
    }));
  });
  observer.observe(document, { childList: true, subtree: true, characterData: true });
});
"""


@contextmanager
def first_visit(browser: Browser, address: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(path=Path(__file__).with_name("paint.js"))
        page.add_init_script(_FIRST_PICTURE)
        page.goto(address, wait_until="commit")
        yield page


def report_size(name: str, size: float, goal: int) -> None:
    verdict = "met" if size <= goal * 10**6 else "MISSED"
    print(f"{name:40} {size / 10**6:13.2f} MB {'':17} goal {goal:4} {verdict}")


def opening(browser: Browser, address: str) -> None:
    pictures, answers = [], []
    for _ in range(VISITS):
        with first_visit(browser, address) as page:
            pictures.append(page.evaluate("firstPicture"))
            page.get_by_test_id("draw-canvas").click()  # a dot, which no recording holds
            at_rest(page)
            answers.append(page.evaluate("performance.now()"))
    report("First picture", [time for time, _ in pictures], 1000)
    report_size("Fetched by then, uncompressed", statistics.median(n for _, n in pictures), 1)
    report("First live answer", answers, 3000)


def in_use(browser: Browser, server: StaticServer, name: str, megabytes: int, pen: int) -> None:
    def circle(n: int) -> tuple[float, float]:
        return 0.5 + 0.25 * math.cos(n / 5), 0.5 + 0.33 * math.sin(n / 5)

    server.sent.clear()
    with first_visit(browser, server.url + ("" if name == "Home" else f"{name.lower()}/")) as page:
        at_rest(page)
        draw(page, SEVEN)
        at_rest(page)
        page.wait_for_function("navigator.serviceWorker.controller")  # it has kept the other pages
        size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in server.sent)
        report_size(f"{name}: fetched, gzipped", size, megabytes)
        page.get_by_test_id("clear").click()
        report(f"{name}: pen", time_drag(page, "draw-canvas", "pointermove", circle), pen)
        if name == "Home":
            times = time_drag(page, "pose-slider-3", "input", lambda n: (0.1 + n / 40, 0.5))
            report("Home: slider", times, 20)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if status := capsule_lab(["site", folder]):
            raise SystemExit(status)
        with StaticServer(Path(folder)) as server, chromium() as browser:
            opening(browser, server.url)
            in_use(browser, server, "Home", megabytes=22, pen=50)
            in_use(browser, server, "Agreement", megabytes=7, pen=25)


if __name__ == "__main__":
    main()
