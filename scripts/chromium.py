"""Finding Chromium and driving the app in it. Run as a module, it installs a missing Chromium."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from playwright.sync_api import Browser, Page, sync_playwright

# As fractions of the canvas.
SEVEN = ((0.28, 0.26), (0.72, 0.24), (0.44, 0.8))

# The headless shell is Chromium without its own toolbars, and so opens a page with much less work.
_SHELL = "chromium-headless-shell"
_NAMES = (_SHELL, "chromium", "chromium-browser", "google-chrome")
_PATIENCE = 90_000  # milliseconds; on a busy machine a new server is slow to load PyTorch


def _installed() -> str | None:
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, or else Playwright's own."""
    with sync_playwright() as playwright:
        # The headless shell would otherwise space its letters unevenly.
        flags = ["--font-render-hinting=none"]
        yield playwright.chromium.launch(executable_path=_installed(), args=flags)


def at_rest(page: Page) -> None:
    """Wait until the page has shown the answer to everything that it asked."""
    page.wait_for_selector('.lab[data-ready]:not([aria-busy="true"])', timeout=_PATIENCE)


def draw(page: Page, corners: Sequence[tuple[float, float]], *, lift: bool = True) -> None:
    """One stroke with the mouse, through points given as fractions of the canvas."""
    box = page.get_by_test_id("draw-canvas").bounding_box()
    assert box
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*points[0])
    page.mouse.down()
    for _, end in pairwise(points):
        page.mouse.move(*end, steps=4)
    if lift:
        page.mouse.up()


def install() -> None:
    if shutil.which(_SHELL):
        return
    # Ubuntu has no such package.
    if sys.platform == "linux" and os.geteuid() == 0 and _is_debian():
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(
            ["apt-get", "install", "-qqy", "--no-install-recommends", _SHELL], check=True
        )
    elif not _installed():
        subprocess.run(
            [sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True
        )


def _is_debian() -> bool:
    return platform.freedesktop_os_release()["ID"] == "debian"


if __name__ == "__main__":
    install()
