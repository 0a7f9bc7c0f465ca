"""Make the README's animation and screenshots by driving the app."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from scripts.chromium import at_rest, chromium
from scripts.server import Server

FOLDER = Path(__file__).parents[1] / "assets/readme"
TURNS = (*range(15, 181, 15), *range(-165, 1, 15))
PAGES = {"story": "story#step=face", "home": "", "agreement": "agreement", "routing": "routing"}


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []

    def shoot(self, milliseconds: int) -> None:
        at_rest(self.page)
        frame = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        self.frames.append(frame.resize((1152, 720), Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)

    def save(self, path: Path) -> None:
        # With one palette and no dithering, a frame stores only the part that changed.
        palette = self.frames[0].quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames
        )
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def film_scenes(page: Page) -> None:
    film = Film(page)
    page.get_by_test_id("case-upside_down").click()
    film.shoot(2500)
    for turn in TURNS:
        page.get_by_test_id("turn").fill(str(turn))
        film.shoot(1200 if turn == 180 else 180)
    previous, following = (page.get_by_test_id(f"routing-{way}") for way in ("previous", "next"))
    while previous.is_enabled():
        previous.click()
    while following.is_enabled():
        film.shoot(1400)
        following.click()
    film.shoot(1400)
    film.save(FOLDER / "scenes.gif")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with Server() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
        page.goto(server.url + "scenes")
        at_rest(page)
        film_scenes(page)
        for name, path in PAGES.items():
            page.goto(server.url + path)
            at_rest(page)
            page.screenshot(path=FOLDER / f"{name}.png")
    print("Wrote", *sorted(FOLDER.iterdir()))


if __name__ == "__main__":
    main()
