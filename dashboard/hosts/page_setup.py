"""What every host hands to its pages before they start: words, colours, styles and limits."""

from dataclasses import asdict
from pathlib import Path

from dashboard.charts.palette import PALETTES
from dashboard.hosts import sitemap
from dashboard.text import LANGUAGES, SYMBOLS, Language, catalogue, symbol_markup

WEB = Path(__file__).parents[1] / "web"
# A test holds these to capsule_core's own. The first page is served before that has been imported.
LIMITS = {"pictureBytes": 200_000_000, "votesBytes": 16_000_000}


def page_setup(language: Language) -> dict[str, object]:
    """web/state/lab.js describes it, as ``Setup``."""
    return {
        "language": language,
        "languages": LANGUAGES,
        "catalogue": catalogue(language),
        "symbols": {name: symbol_markup(name) for name in SYMBOLS},
        "palettes": {theme: asdict(palette) for theme, palette in PALETTES.items()},
        "lessons": sitemap.LESSONS,
        "limits": LIMITS,
    }


def style_sheet() -> str:
    # Shared rules come first, so that a page's own can override them.
    folders = ("ui", "views", "pages", "hosts/frame")
    sheets = (path for folder in folders for path in sorted((WEB / folder).rglob("*.css")))
    return "".join(path.read_text(encoding="utf-8") for path in sheets)
