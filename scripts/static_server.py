"""Serving a folder on loopback as ``python -m http.server`` does, and noting what it sends."""

import shutil
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, Self


class StaticServer:
    """A context manager."""

    def __init__(self, folder: Path) -> None:
        self.sent: list[Path] = []
        sent = self.sent

        class Handler(SimpleHTTPRequestHandler):
            def copyfile(self, source: Any, outputfile: Any) -> None:  # noqa: ANN401
                sent.append(Path(source.name))
                with suppress(ConnectionError):  # a page was closed
                    shutil.copyfileobj(source, outputfile)

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self._server.server_port}/"

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
