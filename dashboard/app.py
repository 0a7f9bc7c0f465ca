"""The app: ``streamlit run dashboard/app.py``."""

import gc
import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Thread

import streamlit as st
import torch
from starlette.middleware import Middleware

from capsule_core.training.devices import usable_cores
from dashboard.hosts.streamlit.host_config import without_error_dialogs
from dashboard.hosts.streamlit.origin import forbid_outside_lookup
from dashboard.hosts.streamlit.routes import base_path, routes
from dashboard.models.library import open_model
from dashboard.models.training_runs import discard_runs


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # The lanes already run side by side, and a browser may share these cores.
    torch.set_num_threads(max(1, usable_cores() // 4))
    forbid_outside_lookup()
    open_model(None)
    # Streamlit collects garbage after each script run, which is slow with all of PyTorch to search.
    gc.freeze()
    host = st.get_option("server.address")
    is_public = host in (None, "0.0.0.0", "::")
    address = _address("localhost" if is_public else host)
    others = f", and for others at {_address(socket.gethostname())}" if is_public else ""
    print(f"Capsule Lab is at {address}{others}", flush=True)
    if not st.get_option("server.headless"):  # Streamlit opens a browser only for plain scripts
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield
    discard_runs()


def _address(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}{base_path()}"


app = st.App(
    Path(__file__).parent / "hosts" / "streamlit" / "shell.py",
    lifespan=lifespan,
    routes=routes(),
    middleware=[Middleware(without_error_dialogs)],
)
