"""The site's HTML, which is the same frame for every page, and its style sheet."""

from collections.abc import Iterable
from dataclasses import asdict
from json import dumps

from dashboard.charts.palette import PALETTES, Theme
from dashboard.hosts import sitemap
from dashboard.hosts.linking import modules
from dashboard.hosts.page_setup import WEB, style_sheet
from dashboard.text import LANGUAGES, say

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Capsule Lab</title>
<meta name="description" content="{description}">
<link rel="icon" href="{build}web/icon.svg">
<link rel="stylesheet" href="{build}site.css">
{preloads}
<body>
<header class="site-bar">
<img src="{build}web/icon.svg" alt="" width="24" height="24">
<nav>
{in_bar}
<details><summary>{more}</summary><div class="menu">
{in_menu}
</div></details>
</nav>
</header>
<main><p class="site-fault" id="needs">{needs}</p></main>
<script type="module">
import {{ start }} from "{build}web/hosts/site/site.js";
await start({page}, {languages});
</script>
</html>
"""


def address_of(page: str) -> str:
    """From the site's root. These are the app's paths, so one's links suit the other."""
    return "" if page == "home" else f"{page}/"


def page_html(page: str, build: str) -> bytes:
    """Every address in it is relative, so the site works under any path."""
    root = "./" if page == "home" else "../"
    shown = "story" if page in sitemap.LESSONS else page

    def links(names: Iterable[str]) -> str:
        return "\n".join(
            f'<a href="{root}{address_of(name)}" data-to="{name}">{_title(name)}</a>'
            for name in names
        )

    # Named here, they are all fetched at once, and not one level of imports after another.
    needed = modules("hosts/site/site.js") | modules(f"pages/{shown}/page.js")
    preloads = (f'<link rel="modulepreload" href="{root}{build}/web/{name}">' for name in needed)
    return _PAGE.format(
        title=_title(page),
        description=say("en", f"shell.taglines.{shown}"),
        build=f"{root}{build}/",
        preloads="\n".join(preloads),
        in_bar=links(sitemap.IN_BAR),
        more=say("en", "shell.more"),
        in_menu=links(sitemap.IN_MENU),
        needs="<br>".join(say(language, "site.needs") for language in LANGUAGES),
        page=dumps(page),
        languages=dumps([*LANGUAGES]),
    ).encode()


def _title(page: str) -> str:
    return say("en", f"shell.pages.{page}")


def styles() -> bytes:
    def colours(theme: Theme) -> str:
        named = "".join(f"--{name}:{value};" for name, value in asdict(PALETTES[theme]).items())
        return f"{{color-scheme:{theme};{named}}}"

    # Until the page has read the user's choice, the system's stands in for it.
    themes = (
        f":root{colours('light')}\n:root[data-theme=dark]{colours('dark')}\n"
        f"@media (prefers-color-scheme: dark){{:root:not([data-theme]){colours('dark')}}}\n"
    )
    own = (WEB / "hosts" / "site" / "site.css").read_text(encoding="utf-8")
    return (themes + own + style_sheet()).encode()
