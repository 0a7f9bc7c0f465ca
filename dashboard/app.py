"""The app: ``streamlit run dashboard/app.py``."""

import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Thread

import streamlit as st
from starlette.middleware import Middleware

from dashboard.hosts.streamlit import loading
from dashboard.hosts.streamlit.patches import (
    forbid_outside_lookup,
    skip_slow_checks,
    without_error_dialogs,
)
from dashboard.hosts.streamlit.routes import base_path, routes
from dashboard.models.runs_folder import stop_in_order_on_hangup


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    forbid_outside_lookup()
    stop_in_order_on_hangup()
    skip_slow_checks()
    loading.start()
    if not loading.serves_the_default_model():  # a user's model may be bad, and no server starts
        await loading.finished()
    host = st.get_option("server.address")
    is_public = host in (None, "0.0.0.0", "::")
    address = _address("localhost" if is_public else host)
    others = f", and for others at {_address(socket.gethostname())}" if is_public else ""
    print(f"Capsule Lab is at {address}{others}", flush=True)
    if not st.get_option("server.headless"):  # Streamlit opens a browser only for plain scripts
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield
    await loading.finished()
    from dashboard.models.training_runs import discard_runs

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
