"""All that reaches into Streamlit's internals, where it has no setting for what the app needs."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import delta_generator, net_util
from streamlit.components.v2.bidi_component import serialization
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

# Of one length, so that the response's Content-Length holds.
_SHOWN, _BLOCKED = b'"blockErrorDialogs":false', b'"blockErrorDialogs": true'


def origin_is_allowed(connection: HTTPConnection) -> bool:
    """Keep other sites' pages off our routes, which Streamlit does not guard.

    This is Streamlit's own check, so our socket works wherever its socket does, and nowhere else.
    """
    try:
        return _is_origin_allowed(connection.headers.get("origin"), connection.headers.get("host"))
    except ValueError:  # the origin is no address
        return False


def forbid_outside_lookup() -> None:
    """On meeting a strange origin, Streamlit would ask a web service for this machine's address.

    The app promises to need no network.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def skip_slow_checks() -> None:
    """Two checks, which find nothing here, would hold up the first page for over a second."""
    # One imports pandas, to see whether the component's data is a table.
    serialization.is_dataframe_like = lambda _: False  # type: ignore[attr-defined, assignment]
    # The other goes through every loaded module, to see whether this is an interactive prompt.
    delta_generator._use_warning_has_been_displayed = True


def without_error_dialogs(app: ASGIApp) -> ASGIApp:
    """Keep Streamlit's "Connection error" dialog off the page.

    The dialog would cover the canvas and swallow a stroke, and our own notice says the same.
    Streamlit's front end leaves it out if the host's configuration says so.
    """

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").endswith("/_stcore/host-config"):
            return await app(scope, receive, send)

        async def amended(message: Message) -> None:
            await send({**message, "body": message.get("body", b"").replace(_SHOWN, _BLOCKED)})

        uncompressed = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        await app({**scope, "headers": uncompressed}, receive, amended)

    return middleware
