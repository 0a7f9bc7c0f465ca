"""Printed digits, in the regular and bold faces of a folder of fonts."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

_STYLES = {
    **dict.fromkeys(("Regular", "Book", "Roman"), "regular"),
    **dict.fromkeys(("Bold", "Demi"), "bold"),
    **dict.fromkeys(("ExtraBold", "Extra Bold", "Extrabold", "Heavy", "Black"), "extra bold"),
}
_SYMBOL_FONTS = ("D050000L", "Standard Symbols PS", "Linux Biolinum Keyboard O")


def faces(folder: Path) -> dict[tuple[str, str], Path]:
    """One file for each (family, weight)."""
    found = {}
    for path in sorted(folder.rglob("*.[ot]tf")):
        if path.is_file():  # packages link to one another's fonts
            family, style = ImageFont.truetype(path).getname()
            if style in _STYLES and family not in _SYMBOL_FONTS:
                found[str(family), _STYLES[style]] = path
    return found


def printed_digits(folder: Path) -> Iterator[tuple[str, str, int, Image.Image]]:
    """(name, kind, digit, picture), black on white, at 28 and at 120 pixels."""
    for (family, weight), path in faces(folder).items():
        font = ImageFont.truetype(path, 240)
        for digit in range(10):
            page = Image.new("L", (240, 240), 255)
            left, top, right, bottom = font.getbbox(str(digit))
            corner = (120 - (left + right) / 2, 120 - (top + bottom) / 2)
            ImageDraw.Draw(page).text(corner, str(digit), 0, font)
            for side in (28, 120):
                picture = page.resize((side, side), Image.Resampling.LANCZOS)
                yield f"{family} {weight} {side}", f"{weight} print", digit, picture
