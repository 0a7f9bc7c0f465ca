"""A trace or a diagnosis as one HTML file, which works offline. web/hosts/file.js runs in it."""

import base64
import gzip
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from capsule_core import Routing
from capsule_core.files import write_atomically
from capsule_core.own_network.checking import Finding
from dashboard.hosts.diagnosis import Whole, diagnosis, is_whole
from dashboard.hosts.linking import page_parts, script
from dashboard.hosts.recording import ALWAYS_WITH_W, recording
from dashboard.models.wire import to_frame

MAX_BYTES = 3_000_000  # W fills a file up to this. Only a trace's own numbers can take it past

# The policy makes the browser refuse any request, so the file cannot come to depend on one.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; img-src data: blob:">
<link rel="icon" href="data:,">
<title>Capsule Lab</title>
<body>
<noscript>This page needs JavaScript. 此页面需要 JavaScript。</noscript>
<script type="module">
{script}
(await load()).open("{content}");
</script>
</html>
"""


def html_bytes(
    trace: Routing,
    origin: str = "",
    view: Mapping[str, object] | None = None,
    findings: Sequence[Finding] | None = None,
) -> bytes:
    """The page opens on ``view``, which holds fields of web/state/view.js."""
    return _page({"recording": recording(trace, _room(), findings), "origin": origin, "view": view})


def save_html(trace: Routing | Whole, path: str | os.PathLike[str], *, origin: str = "") -> None:
    """Write a page on which to step through a trace, with no server and no network.

    It may also be of a report, a history or a list of layers' traces. ``origin`` heads a trace's
    page, and may name the model and the input.
    """
    if is_whole(trace):
        write_atomically(Path(path), _page({"diagnosis": diagnosis(trace)}))
    else:
        write_atomically(Path(path), html_bytes(trace, origin))  # type: ignore[arg-type]


def blank_page() -> dict[str, object]:
    """All but the recording, for a browser to add one: see web/backends/site/saved-page.js."""
    before, _, after = _PAGE.partition("{content}")
    return {
        "before": before.format(script=script("hosts/file.js")),
        "after": after,
        "parts": page_parts(),
        "room": _room(),
        "leastRows": ALWAYS_WITH_W,
    }


def _room() -> int:
    # Base 64 takes four bytes for three. It also keeps class names from being read as markup.
    return (MAX_BYTES - len(_page({}))) * 3 // 4


def _page(subject: dict[str, object]) -> bytes:
    frame = gzip.compress(to_frame(page_parts() | subject), 6, mtime=0)
    content = base64.b64encode(frame).decode()
    return _PAGE.format(script=script("hosts/file.js"), content=content).encode()
