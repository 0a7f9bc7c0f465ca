"""Serving a folder on loopback as ``capsule-lab preview`` does, and noting what it sends."""

import shutil
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, Self

from dashboard.hosts.site.preview import SiteHandler, site_server


class StaticServer:
    """A context manager."""

    def __init__(self, folder: Path, handler: type[SiteHandler] = SiteHandler) -> None:
        self.sent: list[Path] = []
        sent = self.sent

        class Handler(handler):  # type: ignore[valid-type,misc]
            def copyfile(self, source: Any, outputfile: Any) -> None:  # noqa: ANN401
                sent.append(Path(source.name))
                with suppress(ConnectionError):  # a page was closed
                    shutil.copyfileobj(source, outputfile)

        self._server = site_server(folder, 0, Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/"

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
