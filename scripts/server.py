"""Running the app on loopback, for the tests, the benchmarks and the screenshots."""

import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Mapping, Sequence
from os import environ
from pathlib import Path
from typing import Self

SERVE = (sys.executable, "-m", "dashboard", "serve", "--no-browser", "--port")
_PATIENCE = 120  # seconds


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """A context manager. The port is appended to ``command``, and ``flags`` follow it."""

    def __init__(
        self,
        *flags: str,
        command: Sequence[str | Path] = SERVE,
        base_path: str = "",
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/{base_path}{'/' if base_path else ''}"
        self.live_url = f"{self.url.replace('http', 'ws', 1)}lab/live"
        self._command = [*map(str, command), str(self.port), *flags]
        self._folder = folder
        self._environment = {**environ, **(environment or {})}
        if base_path:
            self._environment["STREAMLIT_SERVER_BASE_URL_PATH"] = base_path

    def start(self) -> None:
        self.process = subprocess.Popen(
            self._command, cwd=self._folder, env=self._environment, stdout=subprocess.DEVNULL
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        deadline = time.monotonic() + _PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                direct.open(f"{self.url}_stcore/health", timeout=5).close()
            except OSError:
                time.sleep(0.05)
            else:
                return
        self.stop()
        raise RuntimeError(f"The server did not start: {self._command}")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
