"""The colours of every page and chart."""

from dataclasses import dataclass
from typing import Literal

Theme = Literal["light", "dark"]


@dataclass(frozen=True)
class Palette:
    page: str
    card: str
    text: str
    muted: str
    border: str
    accent: str  # the chosen digit
    # The one diverging scale. Blue against orange survives every common colour blindness.
    negative: str
    neutral: str
    positive: str


PALETTES: dict[Theme, Palette] = {
    "light": Palette(
        page="#f5f5f9",
        card="#ffffff",
        text="#1d1d2b",
        muted="#616478",
        border="#dedfe9",
        accent="#5546d9",
        negative="#1272b8",
        neutral="#f1f1f5",
        positive="#c74d00",
    ),
    "dark": Palette(
        page="#101118",
        card="#1a1c27",
        text="#ececf4",
        muted="#a2a5ba",
        border="#323547",
        accent="#a49bff",
        negative="#4db2ff",
        neutral="#252837",
        positive="#ff9a45",
    ),
}
