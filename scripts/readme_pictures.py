"""Make the README's animation and screenshots by driving the app."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from scripts.chromium import at_rest, chromium, draw
from scripts.server import Server

FOLDER = Path(__file__).parents[1] / "assets/readme"
STROKE = (
    (0.27, 0.27), (0.39, 0.25), (0.51, 0.25), (0.63, 0.24), (0.73, 0.23),
    (0.66, 0.35), (0.59, 0.46), (0.53, 0.57), (0.48, 0.68), (0.44, 0.8),
)  # fmt: skip
SLANTS = (0.1, 0.2, 0.3, 0.2, 0.1, 0, -0.1, -0.2, -0.3, -0.2, -0.1, 0)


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
        palette = self.frames[-1].quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames
        )
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def film_agreement(page: Page) -> None:
    page.get_by_test_id("agreement.experiments").click()
    film = Film(page)
    film.shoot(2000)
    page.get_by_test_id("clear").click()
    for count in range(2, len(STROKE) + 1):
        draw(page, STROKE[:count])
        film.shoot(160)
        if count < len(STROKE):
            page.get_by_test_id("undo").click()
    page.mouse.move(0, 0)
    page.keyboard.press("ArrowLeft")
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
        film.shoot(1300)
    for slant in SLANTS:
        page.get_by_test_id("agreement.slant").fill(str(slant))
        film.shoot(130)
    for button in ("mislead", "agreement-reset"):
        page.get_by_test_id(button).click()
        film.shoot(2500)
    film.save(FOLDER / "agreement.gif")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with Server() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
        page.goto(server.url + "agreement")
        at_rest(page)
        film_agreement(page)
        for name in ("home", "routing", "pose"):
            page.goto(server.url + name.removeprefix("home"))
            at_rest(page)
            page.screenshot(path=FOLDER / f"{name}.png")
    print("Wrote", *sorted(FOLDER.iterdir()))


if __name__ == "__main__":
    main()
