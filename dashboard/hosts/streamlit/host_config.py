"""Keeping Streamlit's "Connection error" dialog off the page.

It would cover the canvas and swallow a stroke, and our own notice says the same. Streamlit's front
end leaves it out if the host's configuration says so, but its server has no option for that.
"""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Of one length, so that the response's Content-Length holds.
_SHOWN, _BLOCKED = b'"blockErrorDialogs":false', b'"blockErrorDialogs": true'


def without_error_dialogs(app: ASGIApp) -> ASGIApp:
    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").endswith("/_stcore/host-config"):
            return await app(scope, receive, send)

        async def amended(message: Message) -> None:
            await send({**message, "body": message.get("body", b"").replace(_SHOWN, _BLOCKED)})

        uncompressed = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
        await app({**scope, "headers": uncompressed}, receive, amended)

    return middleware
