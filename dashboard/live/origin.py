"""Keeping other sites' pages out. Streamlit checks only its own routes."""

from urllib.parse import urlsplit

import streamlit as st
from starlette.requests import HTTPConnection


def origin_is_allowed(connection: HTTPConnection) -> bool:
    origin = connection.headers.get("origin")
    if origin is None:  # browsers always send one, so this is a program and not a page
        return True
    if origin in st.get_option("server.corsAllowedOrigins"):
        return True
    try:
        return urlsplit(origin).netloc == connection.headers.get("host")
    except ValueError:
        return False
