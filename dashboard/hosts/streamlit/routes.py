"""What the app serves beside Streamlit's own routes."""

from importlib import resources

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from dashboard.hosts.page_setup import WEB, style_sheet
from dashboard.hosts.streamlit import loading
from dashboard.hosts.streamlit.channel import channel


def base_path() -> str:
    """Where the app lives, with a slash at each end. Streamlit leaves our routes to heed it."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")


class _Modules(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade would mix old and new files
        return response


async def _picture(request: Request) -> Response:
    await loading.finished()
    from dashboard.hosts.streamlit.pictures import picture

    return await picture(request)


def _plotly(_: Request) -> Response:
    script = resources.files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(str(script), headers={"Cache-Control": "max-age=86400"})


def _styles(_: Request) -> Response:
    return Response(style_sheet(), media_type="text/css", headers={"Cache-Control": "no-cache"})


def routes() -> list[BaseRoute]:
    lab = f"{base_path()}lab"
    return [
        WebSocketRoute(f"{lab}/live", channel),
        Route(f"{lab}/picture", _picture, methods=["POST"]),
        Route(f"{lab}/plotly.js", _plotly),
        Route(f"{lab}/styles.css", _styles),
        Mount(f"{lab}/web", _Modules(directory=WEB)),
    ]
