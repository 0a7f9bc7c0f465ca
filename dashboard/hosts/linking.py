"""The app's own modules and styles, for a host that has no server to fetch them from.

A bundler would need Node.js wherever the package runs, or a generated file in the repository that
goes stale. So the modules travel as they are, and web/hosts/link.js joins them in the browser.
"""

import json
import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter

from dashboard.hosts.page_setup import WEB, page_setup, style_sheet
from dashboard.text import LANGUAGES

# The formatter begins each static import on a new line, so this need not parse JavaScript.
_IMPORT = re.compile(r'^((?:import|export) [^;"]*? from )"(\.[^"]+)";', re.MULTILINE)
_WIDTH_QUERY = re.compile(r"@media (\((?:min|max)-width: \d+px\)) \{")


def modules(entry: str) -> dict[str, str]:
    """All that ``entry`` needs, by path under web/. Each comes after those that it imports."""
    sources: dict[str, str] = {}
    order: TopologicalSorter[str] = TopologicalSorter()

    def read(name: str) -> None:
        def followed(match: re.Match[str]) -> str:
            needed = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
            order.add(name, needed)
            if needed not in sources:
                read(needed)
            return f'{match[1]}"linked:{needed}";'

        order.add(name)
        sources[name] = (WEB / name).read_text(encoding="utf-8")
        sources[name] = _IMPORT.sub(followed, sources[name])

    read(entry)
    return {name: sources[name] for name in order.static_order()}


@cache
def script(entry: str) -> str:
    """One module, safe inside a <script>, in which ``load()`` imports the entry module."""
    linker = (WEB / "hosts" / "link.js").read_text(encoding="utf-8")
    listed = json.dumps([*modules(entry).items()], ensure_ascii=False).replace("<", r"\u003c")
    return f"{linker}\nconst load = () => link({listed});\n"


def page_parts() -> dict[str, object]:
    """What web/hosts/embed.js needs beside its modules: the words of each language, and styles."""
    # A notebook's cell is narrower than its window, so the breakpoints ask the page's own box.
    styles = _WIDTH_QUERY.sub(r"@container \1 {", style_sheet())
    return {
        "setups": {language: page_setup(language) for language in LANGUAGES},
        "styles": styles + (WEB / "hosts" / "embed.css").read_text(encoding="utf-8"),
    }
