"""Keeping other sites' pages out. Streamlit checks only its own routes."""

from starlette.requests import HTTPConnection
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed


def origin_is_allowed(connection: HTTPConnection) -> bool:
    """By Streamlit's own check, so that wherever its socket works ours does, and nowhere else."""
    try:
        return _is_origin_allowed(connection.headers.get("origin"), connection.headers.get("host"))
    except ValueError:  # the origin is no address
        return False


def forbid_outside_lookup() -> None:
    """On meeting a strange origin, Streamlit would ask a web service for this machine's address.

    The app promises to need no network, and Streamlit has no setting for this.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
