"""Serving a built site on this machine."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class SiteHandler(SimpleHTTPRequestHandler):
    # Python otherwise asks the system, and Windows often calls .js plain text, which no browser
    # will run as a module.
    extensions_map = {  # noqa: RUF012
        ".css": "text/css",
        ".html": "text/html",
        ".js": "text/javascript",
        ".json": "application/json",
        ".svg": "image/svg+xml",
        ".txt": "text/plain; charset=utf-8",
        ".wasm": "application/wasm",
    }

    def log_message(self, format: str, *args: object) -> None:
        """One page asks for a hundred files, so requests are not listed."""


def site_server(
    folder: Path, port: int, handler: type[SiteHandler] = SiteHandler
) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(handler, directory=folder))
