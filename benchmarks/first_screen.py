"""The words and the controls on each page's first screen at 1440×900, as a new visitor finds it."""

from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.turns import Checkout, checkouts, verdict
from scripts.chromium import at_rest, chromium
from scripts.server import SERVE, Server

PAGES = ("home", "agreement", "routing", "pose", "train", "rules", "claims", "model")
CALMED = ("agreement", "routing", "pose", "claims")  # the goal: a third fewer of both
# Plotly draws after the page has come to rest.
_CHARTS_ARE_DRAWN = """[...document.querySelectorAll(".lab div.plot")]
  .filter((plot) => plot.checkVisibility() && plot.getBoundingClientRect().top < innerHeight)
  .every((plot) => plot.querySelector("svg text"))"""

Counts = tuple[int, int]  # words and controls


def count(browser: Browser, address: str) -> Counts:
    with browser.new_context(viewport={"width": 1440, "height": 900}, locale="en-GB") as context:
        page = context.new_page()
        page.add_init_script(path=Path(__file__).with_name("first-screen.js"))
        page.goto(address)
        at_rest(page)
        page.wait_for_function(_CHARTS_ARE_DRAWN, timeout=120_000)
        at_rest(page)
        words, controls = page.evaluate("firstScreen()")
    return words, controls


def count_all(browser: Browser, checkout: Checkout) -> list[Counts]:
    with Server(command=(checkout.python, *SERVE[1:]), folder=checkout.folder) as server:
        return [count(browser, server.url + name.removeprefix("home")) for name in PAGES]


def line(name: str, counts: Sequence[Counts]) -> str:
    """``counts`` holds ours, and then perhaps the other checkout's."""
    text = f"{name:10}" + "   against".join(f" {w:4} words {c:4} controls" for w, c in counts)
    if len(counts) == 1:
        return text
    ratios = [ours / theirs for ours, theirs in zip(*counts, strict=True)]
    text += f"   ratios {ratios[0]:4.2f} {ratios[1]:4.2f}"
    verdicts = (verdict(ratio <= 2 / 3) for ratio in ratios)
    return f"{text}   goal 0.67 {' '.join(verdicts)}" if name in CALMED else text


def main() -> None:
    both = checkouts(__doc__)
    with chromium() as browser:
        tables = [count_all(browser, checkout) for checkout in both]
    for name, *counts in zip(PAGES, *tables, strict=True):
        print(line(name, counts))


if __name__ == "__main__":
    main()
