"""The static site on a first visit: what it fetches, and how soon it answers. It builds its own."""

import gzip
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.browser import HALF, new_visitor, time_pen, time_slider
from benchmarks.turns import Checkout, Row, Table, Timings, checkouts, verdict
from scripts.chromium import SEVEN, at_rest, chromium, draw
from scripts.static_server import StaticServer

ROUNDS = 3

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


Sizes = dict[tuple[str, int], int]  # from a name and its goal in megabytes, to bytes


@contextmanager
def first_visit(browser: Browser, address: str) -> Iterator[Page]:
    with new_visitor(browser) as page:
        page.add_init_script(_FIRST_PICTURE)
        page.goto(address, wait_until="commit")
        yield page


def opening(browser: Browser, server: StaticServer, sizes: Sizes) -> Timings:
    with first_visit(browser, server.url) as page:
        picture, size = page.evaluate("firstPicture")
        page.get_by_test_id("draw-canvas").click()  # a dot, which no recording holds
        at_rest(page)
        answer = page.evaluate("performance.now()")
    sizes["Before the first picture, uncompressed", 1] = size
    yield Row("First picture", 1000), [picture]
    yield Row("First live answer", 3000), [answer]


def in_use(browser: Browser, server: StaticServer, sizes: Sizes) -> Timings:
    for name, path, megabytes, pen in (
        ("Home", "", 22, Row("Home: pen", 50, 2 / 3)),
        ("Agreement", "agreement/", 7, Row("Agreement: pen", 25, 1 / 3)),
    ):
        server.sent.clear()
        with first_visit(browser, server.url + path) as page:
            at_rest(page)
            draw(page, SEVEN)
            at_rest(page)
            page.wait_for_function("navigator.serviceWorker.controller")  # it has kept the others
            if (key := (f"{name}: fetched, gzipped", megabytes)) not in sizes:
                sizes[key] = sum(len(gzip.compress(file.read_bytes(), 6)) for file in server.sent)
            page.get_by_test_id("clear").click()
            yield pen, time_pen(page)
            if name == "Home":
                yield Row("Home: slider", 20, HALF), time_slider(page)


def build(both: Sequence[Checkout], parent: Path) -> list[Path]:
    """Each checkout's own site. They are built side by side, which takes most of a run."""
    folders = [parent / str(n) for n in range(len(both))]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    builds = [
        subprocess.Popen(
            [each.python, "-m", "dashboard", "site", folder], cwd=each.folder, env=one_thread
        )
        for each, folder in zip(both, folders, strict=True)
    ]
    if status := max(abs(each.wait()) for each in builds):
        raise SystemExit(status)
    return folders


def main() -> None:
    both, table = checkouts(__doc__), Table()
    with tempfile.TemporaryDirectory() as parent, ExitStack() as running:
        folders = build(both, Path(parent))
        sites = [(running.enter_context(StaticServer(each)), Sizes()) for each in folders]
        browser = running.enter_context(chromium())
        for measure in [opening] * ROUNDS + [in_use] * ROUNDS:
            table.take_turns([measure(browser, *site) for site in sites])
    print(*table.lines(), sep="\n")
    ours, *others = (sizes for _, sizes in sites)
    for (name, goal), size in ours.items():
        against = "".join(f"   against {each[name, goal] / 10**6:6.2f} MB" for each in others)
        is_met = size <= goal * 10**6
        print(f"{name:44} {size / 10**6:13.2f} MB{against}   goal {goal:4} {verdict(is_met)}")


if __name__ == "__main__":
    main()
