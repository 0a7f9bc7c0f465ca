"""Running JupyterLab on loopback, with settings of its own and no outside requests."""

import json
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from os import environ
from pathlib import Path

from scripts.server import free_port

_PATIENCE = 120  # seconds
_FLAGS = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--expose-app-in-browser",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LanguageServerManager.autodetect=False",
)
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell is on the page
}


@contextmanager
def jupyterlab(notebook: Path) -> Iterator[str]:
    """The address at which a notebook is open. Jupyter keeps its own files beside it."""
    own = notebook.parent / ".jupyter"
    for name, values in _SETTINGS.items():
        path = own / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    port, token = free_port(), secrets.token_hex()
    process = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *_FLAGS, f"--port={port}"],
        cwd=notebook.parent,
        env={**environ, **dict.fromkeys(folders, str(own)), "JUPYTER_TOKEN": token},
        stderr=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + _PATIENCE
        while not any(own.glob("jpserver-*.json")):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("JupyterLab did not start")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/lab/tree/{notebook.name}?token={token}"
    finally:
        process.terminate()  # and not kill, so that it stops its kernels
        process.wait()
